"""Stops running an op on a backend that dies on every case of it, since each death costs a restart."""

import math
from collections import Counter
from collections.abc import Sequence

from conformance.core.judging.trial import Trial
from conformance.core.results.records import Result, Verdict
from conformance.core.schema.case import Case
from conformance.run.attempts import attempts
from conformance.run.backend import Backend
from conformance.run.bare_results import bare_result

_ANSWERS = ("pass", "inconclusive", "fail", "error")
# Once its losses on an op have cost this much, a few small cases probe whether the backend ever answers.
_PATIENCE = 20
_COSTS = {"crash": 1, "timeout": 10}
_PROBES = {"crash": 12, "timeout": 4}
_PROBE_SECONDS = 4.0


class DeadOps:
    """Gives up on an op only if it never answered, and small cases from all over the run die too."""

    def __init__(self, backend: Backend, cases: Sequence[Case]) -> None:
        self.backend, self.cases = backend, cases
        self._alive: set[str] = set()
        self._losses: Counter[str] = Counter()
        self._dead: dict[str, Result] = {}

    def given_up(self, case: Case) -> Result | None:
        """The result that stands in for the case, if its op was given up on."""
        if (loss := self._dead.get(case.op)) is None:
            return None
        result = bare_result(case, self.backend.name, loss["route"], loss["verdict"])
        result["cause"] = loss["cause"]
        result["message"] = result["diagnosis"] = (
            f"not run, as every case tried ended alike: {loss['message']}"
        )
        result["not_run"] = True
        return result

    def note(self, results: Sequence[Result]) -> None:
        for result in results:
            if result.get("suite_failed"):
                continue
            if result["verdict"] in _ANSWERS or result.get("known"):
                self._alive.add(result["op"])
            elif result["op"] not in self._alive:
                self._losses[result["op"]] += _COSTS.get(result["verdict"], 0)
                if self._losses[result["op"]] >= _PATIENCE:
                    self._decide(result)

    def _decide(self, loss: Result) -> None:
        for op in {case.op for case in self.cases} - self._alive - self._dead.keys():
            cases = [case for case in self.cases if case.op == op]
            worth_probing = len(cases) > 2 * _PATIENCE // _COSTS[loss["verdict"]]
            if worth_probing and self._all_die(cases, loss["verdict"]):
                self._dead[op] = loss
            elif op == loss["op"]:
                self._alive.add(op)

    def _all_die(self, cases: Sequence[Case], verdict: Verdict) -> bool:
        stretch = math.ceil(len(cases) / _PROBES[verdict])
        verdicts = set()
        usual = self.backend.timeout
        self.backend.timeout = min(usual or math.inf, _PROBE_SECONDS)
        try:
            for start in range(0, len(cases), stretch):
                smallest = min(
                    cases[start : start + stretch], key=lambda case: math.prod(case.output_shape())
                )
                verdicts.add(next(attempts(self.backend, Trial(next(smallest.steps())))).verdict)
                if verdicts != {verdict}:
                    return False
        except Exception:
            # The suite's own failure is no sign of death. The case reports it when its turn comes.
            return False
        finally:
            self.backend.timeout = usual
        return True

"""Runs a case on one backend by each of its routes, and gives the results."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from conformance.api import Unsupported
from conformance.backends.adapter import Call
from conformance.engine.backend import Backend, Outcome
from conformance.engine.evidence import Evidence
from conformance.engine.fingerprints import fingerprint
from conformance.engine.judge import Judgement
from conformance.engine.known import Divergence, Known
from conformance.engine.selectors import facts, selects
from conformance.engine.symptoms import Failure
from conformance.engine.trial import Trial
from conformance.reference.accepted import FULL_PRECISION
from conformance.results.records import Result, Verdict, plain
from conformance.schema.case import Case, Tolerance

_NO_CALL = Call(route="")
# Each loss costs a restart, and a sweep may have thousands of members.
_LOSSES_PER_SWEEP = 3


@dataclass
class Attempt:
    """One route of one case or sweep member, judged."""

    trial: Trial
    call: Call
    outcome: Outcome
    judgement: Judgement | None = None

    @property
    def verdict(self) -> Verdict:
        if self.outcome.status != "ok":
            return self.outcome.status
        assert self.judgement is not None
        return self.judgement.verdict

    @property
    def failure(self) -> Failure | None:
        if self.verdict in ("pass", "inconclusive", "unsupported"):
            return None
        return Failure(self.trial, self.call.route, self.outcome, self.judgement)


def attempts(backend: Backend, trial: Trial, tolerance: Tolerance | None = None) -> Iterator[Attempt]:
    """Every route of one case that is not a sweep; one `unsupported` attempt if there is none."""
    try:
        calls = backend.calls(trial)
    except Unsupported as reason:
        yield Attempt(trial, _NO_CALL, Outcome("unsupported", message=str(reason)))
        return
    for call in calls:
        outcome = backend.execute(trial, call)
        judgement = (
            None if outcome.output is None else trial.judge(outcome.output, backend.precision, tolerance)
        )
        yield Attempt(trial, call, outcome, judgement)


@dataclass
class _Route:
    """One route over all members of a case. `shown` is the first attempt of the gravest kind."""

    shown: Attempt
    gravity: int = -1
    divergence: Divergence | None = None
    verdicts: Counter[str] = field(default_factory=Counter)
    judged: int = 0
    ties: int = 0
    altered: bool = False
    out: int = 0
    max_error: float = 0
    fingerprints: list[str] = field(default_factory=list)


class Examiner:
    def __init__(self, backend: Backend, tolerance: Tolerance | None = None) -> None:
        """The backend must be ready."""
        self.backend, self.tolerance = backend, tolerance
        self.known = Known(backend)
        self.evidence = Evidence(backend)

    def examine(self, case: Case, trials: Iterable[Trial] | None = None) -> list[Result]:
        """`trials` are the case's steps, where the caller shares them among backends."""
        if not self.backend.adapter.live and next(case.steps()) is not case:
            result = bare_result(case, self.backend.name, "", "unsupported")
            result["message"] = "a sweep needs a live backend"
            return [result]
        routes: dict[str, _Route] = {}
        unseen = self.known.promised(case.id)
        losses = 0
        for trial in map(Trial, case.steps()) if trials is None else trials:
            for attempt in attempts(self.backend, trial, self.tolerance):
                self._count(routes.setdefault(attempt.call.route, _Route(attempt)), attempt)
                if unseen and (failure := attempt.failure):
                    unseen = [entry for entry in unseen if not entry.explains(failure, {})]
                losses += attempt.verdict in ("crash", "timeout")
            if losses >= _LOSSES_PER_SWEEP:
                break
        results = [self._result(case, route) for route in routes.values()]
        # A decline says nothing of whether the fault is still there.
        tried = [result["route"] for result in results if result["verdict"] != "unsupported"]
        if stale := [entry.id for entry in unseen if any(map(entry.covers_route, tried))]:
            results[0]["stale"] = stale
        return results

    def _count(self, route: _Route, attempt: Attempt) -> None:
        route.verdicts[attempt.verdict] += 1
        route.altered |= bool(attempt.outcome.altered)
        if attempt.judgement:
            route.judged += attempt.judgement.judged
            route.ties += attempt.judgement.ties
            route.out = max(route.out, attempt.judgement.out)
            route.max_error = max(route.max_error, attempt.judgement.max_error)
        if failure := attempt.failure:
            divergence = self.known.explaining(failure) if route.gravity < 4 else None
            gravity = 3 if divergence else 4
            if not divergence:
                route.fingerprints.append(str(fingerprint(attempt.trial, attempt.outcome, attempt.judgement)))
        else:
            divergence, gravity = None, 1 if attempt.verdict == "pass" else 2 if self._claimed(attempt) else 0
        if gravity > route.gravity:
            route.shown, route.gravity, route.divergence = attempt, gravity, divergence

    def _claimed(self, attempt: Attempt) -> bool:
        if not self.backend.supports or attempt.outcome.status != "unsupported":
            return False
        case_facts = facts(attempt.trial.case)
        return any(selects(selector, case_facts) for selector in self.backend.supports)

    def _result(self, case: Case, route: _Route) -> Result:
        attempt = route.shown
        result = bare_result(case, self.backend.name, attempt.call.route, attempt.verdict)
        if attempt.call is not _NO_CALL:
            result["call"] = attempt.outcome.call or attempt.call.text
        if attempt.call.composed:
            result["composed"] = True
        if attempt.judgement:
            result["judged"], result["ties"] = route.judged, route.ties
            if tolerance := case.tolerance or self.tolerance:
                result["tolerance"] = tolerance.model_dump()
            elif self.backend.precision != FULL_PRECISION:
                result["declared_precision"] = True
        if route.altered:
            result["altered_inputs"] = True
        if attempt.trial.case is not case:
            result["sweep"] = dict(route.verdicts)
        if failure := attempt.failure:
            self.evidence.add(result, failure, route.divergence)
            if route.fingerprints:
                result["fingerprints"] = route.fingerprints
            if route.out:
                result["out"], result["max_error"] = route.out, plain(route.max_error)
        elif attempt.judgement and attempt.verdict == "inconclusive":
            result["message"] = attempt.judgement.message
        elif attempt.verdict == "unsupported":
            result["message"] = attempt.outcome.message or "nothing to judge: the op defines no output here"
            if self._claimed(attempt):
                result["claimed"], result["cause"] = True, "declined, though its support profile claims it"
                result["diagnosis"] = f"{result['cause']}: {result['message']}"
        return result


def bare_result(case: Case, backend: str, route: str, verdict: Verdict) -> Result:
    mode, convention = case.features()
    return Result(
        case=case.id,
        name=case.name,
        op=case.op,
        backend=backend,
        route=route,
        verdict=verdict,
        mode=mode,
        convention=convention,
        dtype="quantized " * case.quantized + case.dtype,
        layout=case.layout,
    )

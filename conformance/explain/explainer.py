"""Words a failure as a result: its numbers, its cause, and for the first of a finding, the proof."""

from typing import cast

from conformance.core.errors import forgiving
from conformance.core.judging.failure import Failure
from conformance.core.known.entries import Divergence
from conformance.core.op.observation import elements
from conformance.core.results.records import Result, Worst, plain
from conformance.core.results.tally import finding_key
from conformance.core.results.wording import without_numbers
from conformance.core.schema.case import Tolerance
from conformance.explain.diagnoser import Diagnoser, known_category
from conformance.explain.pictures import pictures
from conformance.explain.reproduce.script import has_script, script
from conformance.run.backend import Backend

# A result carries the script of a small case only; `conformance reproduce` shrinks the others.
_SCRIPTED_ELEMENTS = 6000
UNDIAGNOSED = "the output is wrong, and the suite failed to find out why"


class Evidence:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.diagnoser = Diagnoser(backend if backend.adapter.live else None)
        self._pictured: set[tuple[str, str]] = set()
        self._scripted: set[tuple[str, str]] = set()

    def add(self, result: Result, failure: Failure, divergence: Divergence | None) -> None:
        judgement, errors = failure.judgement, result.pop("explainer_errors", [])
        if judgement is None:
            result["message"] = result["diagnosis"] = failure.outcome.message
            result["cause"] = without_numbers(failure.outcome.message)
            if failure.outcome.detail:
                result["detail"] = failure.outcome.detail
        else:
            result["violation"], result["message"] = str(judgement.violation), judgement.message
            result["cause"], result["category"] = UNDIAGNOSED, "wrong"
            with forgiving(errors, "the diagnosis"):
                if divergence:
                    result["category"] = known_category(failure, divergence)
                else:
                    diagnosis = self.diagnoser.diagnose(failure)
                    result["cause"], result["category"] = diagnosis.cause, diagnosis.category
            if judgement.out:
                result["out"], result["max_error"] = judgement.out, plain(judgement.max_error)
                result["worst"] = cast(list[Worst], plain(judgement.worst))
        if divergence:
            result["known"], result["divergence"], result["cause"] = (
                True,
                divergence.id,
                divergence.cause.strip(),
            )
        if judgement or divergence:
            result["diagnosis"] = f"{result['cause'].rstrip('.')}. {result['message']}"
        with forgiving(errors, "the case's entry"):
            result["entry"] = plain(failure.trial.case.to_entry())
        if finding_key(result) not in self._scripted:
            self._illustrate(result, failure, errors)
        if errors:
            result["explainer_errors"] = self.backend.secrets.scrub_data(errors)

    def _illustrate(self, result: Result, failure: Failure, errors: list[str]) -> None:
        """The first result of a finding, and the first that is small enough for a script."""
        key, trial = finding_key(result), failure.trial
        with forgiving(errors, "the reproducer"):
            size = sum(elements(step.case) for step in (trial, *trial.earlier))
            if size <= _SCRIPTED_ELEMENTS and has_script(self.backend):
                tolerance = Tolerance(**result["tolerance"]) if "tolerance" in result else None
                result["reproducer"] = script(self.backend, failure, result["cause"], tolerance)
                self._scripted.add(key)
        with forgiving(errors, "the pictures"):
            if "reproducer" in result or key not in self._pictured:
                result["pictures"] = pictures(failure, self.backend.precision)
                self._pictured.add(key)

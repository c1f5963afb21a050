"""Gives each failure of a run its cause, and the first of a finding its pictures and its script."""

from conformance.core.errors import forgiving
from conformance.core.judging.failure import Failure
from conformance.core.op.observation import elements
from conformance.core.results.records import Result
from conformance.core.results.tally import finding_key
from conformance.core.schema.case import Tolerance
from conformance.explain.diagnoser import Diagnoser
from conformance.explain.pictures import pictures
from conformance.explain.reproduce.script import has_script, script
from conformance.run.backend import Backend

# A result carries the script of a small case only; `conformance reproduce` shrinks the others.
_SCRIPTED_ELEMENTS = 6000


class Explainer:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.diagnoser = Diagnoser(backend if backend.adapter.live else None)
        self._pictured: set[tuple[str, str]] = set()
        self._scripted: set[tuple[str, str]] = set()

    def diagnose(self, failure: Failure) -> tuple[str, str]:
        diagnosis = self.diagnoser.diagnose(failure)
        return diagnosis.cause, diagnosis.category

    def illustrate(self, result: Result, failure: Failure, errors: list[str]) -> None:
        """The first result of a finding, and the first that is small enough for a script."""
        key, trial = finding_key(result), failure.trial
        if key in self._scripted:
            return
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

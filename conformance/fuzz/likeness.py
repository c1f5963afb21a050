"""Whether a failure looks like a known divergence whose entry, being narrow, does not cover it."""

from functools import cached_property

from conformance.diagnosis.diagnoser import UNEXPLAINED
from conformance.engine.backend import Backend
from conformance.engine.examiner import attempts
from conformance.engine.known import Known
from conformance.engine.symptoms import Failure
from conformance.engine.trial import Trial
from conformance.reproduce.shrinking import Shrinker
from conformance.schema.loader import Loader, case_files

_CASES_PER_ENTRY = 4


class Likeness:
    def __init__(self, backend: Backend, known: Known) -> None:
        self.backend, self.known = backend, known
        self._plain = Shrinker(backend)

    def entry_like(self, failure: Failure) -> str | None:
        """The id of an entry with the same message, or whose own cases get the same diagnosis."""
        if failure.judgement is not None:
            return self._marks.get(self._mark(failure)) if self._marks else None
        # A signal's name says too little: another fault may end the same way.
        entries = self.known.entries if failure.verdict == "error" else ()
        return next((e.id for e in entries if any(symptom.shows_in(failure) for symptom in e.symptom)), None)

    def _mark(self, failure: Failure) -> tuple[str, ...]:
        case, kind = failure.trial.case, self._plain.kind(failure)
        return failure.route, case.op, case.features()[0], kind, case.dtype * kind.startswith(UNEXPLAINED)

    @cached_property
    def _marks(self) -> dict[tuple[str, ...], str]:
        entries = [e for e in self.known.entries if all(s.verdict == ["fail"] for s in e.symptom)]
        ids = {case_id for entry in entries for case_id in sorted(entry.listed)[:_CASES_PER_ENTRY]}
        cases = Loader("full", lambda case_id, _: case_id in ids).load_all(case_files()) if ids else []
        marks = {}
        for case in cases:
            for attempt in attempts(self.backend, Trial(next(case.steps()))):
                failure = attempt.failure
                if failure and failure.judgement and (entry := self.known.explaining(failure)):
                    marks[self._mark(failure)] = entry.id
        return marks

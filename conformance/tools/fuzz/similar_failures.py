"""Whether a failure looks like a known divergence whose entry, being tied to its cases, does not cover it."""

from functools import cached_property

from conformance.core.judging.failure import Failure
from conformance.core.judging.trial import Trial
from conformance.core.known.entries import Divergence, Known
from conformance.core.schema.loader import Loader, case_files
from conformance.explain.diagnoser import UNEXPLAINED
from conformance.explain.reproduce.shrinking import Shrinker
from conformance.run.attempts import attempts
from conformance.run.backend import Backend

_CASES_PER_ENTRY = 4


class SimilarFailures:
    def __init__(self, backend: Backend, known: Known) -> None:
        self.backend, self.known = backend, known
        self._shrinker = Shrinker(backend)

    def known_entry_like(self, failure: Failure) -> str | None:
        """The id of an entry with the same message, or of a pinned one whose cases get the same diagnosis."""
        if failure.judgement is not None:
            return self._entry_ids.get(self._signature(failure)) if self._entry_ids else None
        # A signal's name says too little: another fault may end the same way.
        entries = self.known.entries if failure.verdict == "error" else ()
        return next((e.id for e in entries if any(symptom.shows_in(failure) for symptom in e.symptom)), None)

    def _signature(self, failure: Failure) -> tuple[str, ...]:
        case = failure.trial.case
        return failure.route, case.op, case.features()[0], self._shrinker.kind(failure)

    @cached_property
    def _entry_ids(self) -> dict[tuple[str, ...], str]:
        """The entries' ids, by the signature of the failures in the first few cases that each lists."""
        entries = [entry for entry in self.known.entries if _predicts_nothing(entry)]
        ids = {case_id for entry in entries for case_id in sorted(entry.listed)[:_CASES_PER_ENTRY]}
        cases = Loader("full", lambda case_id, _: case_id in ids).load_all(case_files()) if ids else []
        entry_ids = {}
        for case in cases:
            for attempt in attempts(self.backend, Trial(next(case.steps()))):
                failure = attempt.failure
                entry = self.known.explaining(failure) if failure and failure.judgement else None
                if failure and entry and _predicts_nothing(entry):
                    entry_ids[self._signature(failure)] = entry.id
        # Two outputs that nothing explains need not share a fault.
        return {key: entry_id for key, entry_id in entry_ids.items() if not key[-1].startswith(UNEXPLAINED)}


def _predicts_nothing(entry: Divergence) -> bool:
    """Where an entry predicts the output, an output that differs is another fault, whatever its diagnosis."""
    return all(symptom.verdict == ["fail"] and not symptom.tight for symptom in entry.symptom)

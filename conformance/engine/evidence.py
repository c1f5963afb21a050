"""Words a failure as a result: its numbers, its cause, and for the first of a finding, the proof."""

import re
from collections import Counter
from typing import cast

from conformance.diagnosis import Diagnoser, known_category
from conformance.engine.backend import Backend
from conformance.engine.known import Divergence
from conformance.engine.symptoms import Failure
from conformance.report.pictures import pictures
from conformance.results.records import Result, Worst, plain
from conformance.results.tally import finding_key

_ILLUSTRATED_PER_FINDING = 1
_LONGEST_CAUSE = 160


def without_numbers(message: str) -> str:
    """A message's first line, alike for the cases that differ only in their sizes."""
    first = next(iter(message.strip().splitlines()), "")
    return re.sub(r"(?<![A-Za-z\d])\d[\d., x]*(?<=\d)", "N", first)[:_LONGEST_CAUSE]


class Evidence:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.diagnoser = Diagnoser(backend if backend.adapter.live else None)
        self._seen: Counter[tuple[str, str]] = Counter()

    def add(self, result: Result, failure: Failure, divergence: Divergence | None) -> None:
        judgement = failure.judgement
        if judgement is None:
            result["message"] = result["diagnosis"] = failure.outcome.message
            result["cause"] = without_numbers(failure.outcome.message)
            if failure.outcome.detail:
                result["detail"] = failure.outcome.detail
        else:
            result["violation"], result["message"] = str(judgement.violation), judgement.message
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
        result["entry"] = plain(failure.trial.case.to_entry())
        self._seen[finding_key(result)] += 1
        if self._seen[finding_key(result)] <= _ILLUSTRATED_PER_FINDING:
            self._illustrate(result, failure)

    def _illustrate(self, result: Result, failure: Failure) -> None:
        result["pictures"] = pictures(failure, self.backend.precision)

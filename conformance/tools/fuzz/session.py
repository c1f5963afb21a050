"""Runs the command `conformance fuzz`."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from conformance.core.errors import UserError
from conformance.core.judging.failure import Failure
from conformance.core.judging.trial import Trial
from conformance.core.results.wording import printable
from conformance.explain.diagnoser import UNEXPLAINED
from conformance.explain.reproduce.confirming import Smallest
from conformance.explain.reproduce.saving import save
from conformance.explain.reproduce.shrinking import Shrinker
from conformance.ops import OPS
from conformance.run.attempts import attempts
from conformance.run.backend import Backend
from conformance.run.fleet import Fleet
from conformance.run.settings import Settings
from conformance.tools.fuzz.generating import random_cases
from conformance.tools.fuzz.similar_failures import SimilarFailures

_SHRINKING_SECONDS = 5
_COUNTED = ("pass", "inconclusive", "unsupported", "known", "similar", "new")


class Fuzzer:
    """Runs random cases on one backend, and counts and saves what they show."""

    def __init__(self, backend: Backend, out: Path, similar: bool) -> None:
        self.backend, self.out, known = backend, out, backend.known()
        self.shrinker = Shrinker(backend, known)
        self.similar_failures = None if similar else SimilarFailures(backend, known)
        self.similar_counts: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        self.findings: set[tuple[str, ...]] = set()

    def try_case(self, trial: Trial) -> Iterator[str]:
        """Saves each failure of a kind not seen before, and describes it."""
        for attempt in attempts(self.backend, trial):
            if not (failure := attempt.failure):
                self.counts[attempt.verdict] += 1
            elif self.shrinker.divergence(failure):
                self.counts["known"] += 1
            elif self.similar_failures and (entry := self.similar_failures.known_entry_like(failure)):
                self.counts["similar"] += 1
                self.similar_counts[entry] += 1
            else:
                self.counts["new"] += 1
                yield from self._finding(failure)

    def _finding(self, failure: Failure) -> Iterator[str]:
        case, kind = failure.trial.case, self.shrinker.kind(failure)
        # Failures with no explanation need not be one fault.
        mode = case.features()[0] if kind.startswith(UNEXPLAINED) else ""
        key = case.op, kind, mode
        if key not in self.findings:
            self.findings.add(key)
            smallest = self.shrinker.shrink(failure, _SHRINKING_SECONDS)
            yield save(self.backend, Smallest(smallest), self.shrinker.cause(smallest), self.out, None)

    def summary(self) -> str:
        counts = ", ".join(f"{self.counts[word]:,} {word}" for word in _COUNTED)
        lines = [f"{self.backend.name}: {counts}; findings saved: {len(self.findings)}"]
        lines += [f"  {count:,} similar to {entry}" for entry, count in self.similar_counts.most_common()]
        return printable("\n".join(lines))


def fuzz(settings: Settings, seed: int, seconds: float, count: int | None, out: Path, similar: bool) -> int:
    """Returns the exit status."""
    with closing(Fleet(settings)) as fleet:
        fleet.launch()
        fleet.start(fleet.names(), [])
        fuzzers = [Fuzzer(backend, out, similar) for backend in fleet.backends]
        deadline, tried = time.monotonic() + seconds, 0
        for case in islice(random_cases(seed, settings.ops), count):
            if time.monotonic() > deadline:
                break
            trial, tried = Trial(case), tried + 1
            for fuzzer in fuzzers:
                for text in fuzzer.try_case(trial):
                    print(text, end="\n\n", flush=True)
    print(*(fuzzer.summary() for fuzzer in fuzzers), f"{tried:,} cases of seed {seed}.", sep="\n")
    if not settings.ops and (lacking := [op.name for op in OPS.values() if not op.random_entry]):
        print(f"Not fuzzed, for want of random cases: {', '.join(lacking)}.")
    if any(fuzzer.findings for fuzzer in fuzzers):
        return 1
    idle = [
        fuzzer.backend.name for fuzzer in fuzzers if fuzzer.counts.keys() <= {"inconclusive", "unsupported"}
    ]
    if len(idle) == len(fuzzers) or (idle and settings.backends):
        raise UserError(f"nothing was judged on {', '.join(idle)}: every case was declined or inconclusive")
    return 0

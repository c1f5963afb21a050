"""Counts results as they come, and groups what went wrong by cause."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from conformance.core.results.paths import PathTally
from conformance.core.results.records import Header, Result, fails_run, is_one_shard, went_wrong
from conformance.core.results.scoring import is_difference, why_unscored


@dataclass
class NewCause:
    """The new violations that share a cause: the first of them, and how many there are."""

    first: Result
    count: int = 0


def finding_key(result: Result) -> tuple[str, str]:
    """The backend and the cause. Results that share both are one finding."""
    return result["backend"], result.get("divergence") or result.get("cause", result["verdict"])


def _column(result: Result) -> str:
    if is_difference(result):
        return "differs"
    return "known" if result.get("known") else result["verdict"]


@dataclass
class Tally:
    items: int = 0
    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By backend: each column of the summary, and the flags that it mentions."""
    unscored: defaultdict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The part of `counts` that is not scored, by backend and by why it is not."""
    new: dict[tuple[str, str], NewCause] = field(default_factory=dict)
    stale: dict[tuple[str, str], str] = field(default_factory=dict)
    """By backend and entry: a case that no longer shows it."""
    inconclusive: dict[str, Result] = field(default_factory=dict)
    """By backend: the first such result."""
    suite_failures: list[Result] = field(default_factory=list)
    judged: set[str] = field(default_factory=set)
    """The backends for which something passed or went wrong."""
    paths: defaultdict[str, PathTally] = field(default_factory=lambda: defaultdict(PathTally))

    def add_item(self, results: Sequence[Result]) -> None:
        self.items += 1
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        if result.get("suite_failed"):
            self.suite_failures.append(result)
            return
        backend = result["backend"]
        columns = [_column(result), *filter(result.get, ("ties", "tolerance", "altered_inputs"))]
        self.paths[backend].add(result)
        why = why_unscored(result)
        for column in columns:
            self.counts[backend][column] += 1
            if why:
                self.unscored[backend, why][column] += 1
        if result["verdict"] == "pass" or went_wrong(result):
            self.judged.add(backend)
        elif result["verdict"] == "inconclusive":
            self.inconclusive.setdefault(backend, result)
        if fails_run(result):
            self.new.setdefault(finding_key(result), NewCause(result)).count += 1
        for entry in result.get("stale", ()):
            self.stale.setdefault((backend, entry), result["case"])

    def total(self, column: str) -> int:
        return sum(counts[column] for counts in self.counts.values())

    def unjudged(self, header: Header) -> list[str]:
        """The backends that had to judge something for the run to pass, and did not."""
        if not self.judged:
            return list(header["backends"])
        # The cases that a backend takes may all lie in other shards. The joined run tells.
        if is_one_shard(header):
            return []
        return [name for name in header.get("required", ()) if name not in self.judged]

    def exit_status(self, header: Header) -> int:
        if self.new:
            return 1
        return 2 if self.suite_failures or self.unjudged(header) else 0

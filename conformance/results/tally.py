"""Counts results as they come, and groups what went wrong by cause."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from conformance.results.records import Result, fails_run, went_wrong


@dataclass
class Finding:
    first: Result
    count: int = 0


def finding_key(result: Result) -> tuple[str, str]:
    """Results that share it are one finding."""
    return result["backend"], result.get("divergence") or result.get("cause", result["verdict"])


@dataclass
class Tally:
    items: int = 0
    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By backend: each verdict that is not known, `known`, and the flags that the summary mentions."""
    new: dict[tuple[str, str], Finding] = field(default_factory=dict)
    stale: dict[tuple[str, str], str] = field(default_factory=dict)
    """By backend and entry: a case that no longer shows it."""
    judged_any: bool = False

    def add_item(self, results: Sequence[Result]) -> None:
        self.items += 1
        for result in results:
            counts = self.counts[result["backend"]]
            counts["known" if result.get("known") else result["verdict"]] += 1
            for flag in ("ties", "composed", "tolerance", "altered_inputs"):
                counts[flag] += bool(result.get(flag))
            self.judged_any |= result["verdict"] == "pass" or went_wrong(result)
            if fails_run(result):
                self.new.setdefault(finding_key(result), Finding(result)).count += 1
            for entry in result.get("stale", ()):
                self.stale.setdefault((result["backend"], entry), result["case"])

    @property
    def exit_status(self) -> int:
        return 1 if self.new else 0 if self.judged_any else 2

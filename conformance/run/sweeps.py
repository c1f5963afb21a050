"""The verdict of a sweep in which no member went wrong."""

from collections import Counter
from dataclasses import dataclass, field

from conformance.core.results.records import Verdict


@dataclass
class Members:
    """How the members of a sweep fared on one route."""

    verdicts: Counter[str] = field(default_factory=Counter)
    declined: int = 0
    """The `unsupported` members that the backend declined. For the others the op defines no output."""
    reason: str = ""
    """Why the first member that is no pass is none."""

    def add(self, verdict: Verdict, declined: bool, reason: str) -> None:
        self.verdicts[verdict] += 1
        self.declined += declined
        if verdict != "pass":
            self.reason = self.reason or reason

    @property
    def verdict(self) -> Verdict:
        passed, total = self.verdicts["pass"], self.verdicts.total()
        if self.verdicts["unsupported"] == total:
            return "unsupported"
        return "inconclusive" if self.declined or 2 * passed < total else "pass"

    @property
    def message(self) -> str:
        counts = {
            "passed": self.verdicts["pass"],
            "declined": self.declined,
            "inconclusive": self.verdicts["inconclusive"],
            "with no defined output": self.verdicts["unsupported"] - self.declined,
        }
        listed = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)
        return f"of the sweep's {self.verdicts.total():,} members, {listed}; the first reason: {self.reason}"

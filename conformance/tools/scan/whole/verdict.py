"""What a scan found out about one model on one runtime."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from conformance.tools.scan.whole.rounding import Gap

State = Literal["right", "ties", "inconclusive", "wrong", "fails to run", "fails to load"]
WRONG_STATES: tuple[State, ...] = ("wrong", "fails to run", "fails to load")
ONLY_BY_DEFAULT = "the runtime's default settings"


@dataclass
class Problem:
    """A node whose output is not what it should be, on the inputs that it really got."""

    name: str
    kind: str
    tensor: str
    judged: bool
    """The reference judges its op. Any other is compared with the baseline."""
    gap: Gap | None = None
    """None if the runtime fails at this node."""
    cause: str = ""
    known: str = ""
    """The id of the known divergence that it shows."""

    @property
    def is_slight(self) -> bool:
        """It is out of the reference's range, but by no more than any other op may round."""
        return self.gap is not None and self.gap.is_rounding

    @property
    def is_last_digits(self) -> bool:
        """It is slight, and in floats: what comes of a runtime's rewriting of the arithmetic around it."""
        return self.gap is not None and self.gap.is_rounding and not self.gap.in_steps


@dataclass
class Verdict:
    state: State
    message: str = ""
    """The runtime's error, or why nothing is proven."""
    outputs: dict[str, Gap] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    """In the order in which the nodes run."""
    passed: dict[str, Literal["reproduces", "ties", "inconclusive"]] = field(default_factory=dict)
    """The nodes that the reference found in range, by their output."""
    inputs: str = ""
    """The inputs on which it was reached."""
    as_written: "Verdict | None" = None
    """For a model that is wrong by default, the verdict without what the runtime does for speed."""

    @property
    def is_wrong(self) -> bool:
        return self.state in WRONG_STATES

    @cached_property
    def problems_by_tensor(self) -> dict[str, Problem]:
        """For use once the verdict is settled."""
        return {problem.tensor: problem for problem in self.problems}

    @property
    def first_wrong(self) -> Problem | None:
        return next((problem for problem in self.problems if not problem.is_slight), None)

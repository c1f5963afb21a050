"""One call to a backend, and what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from conformance.core.tensors import Array


@dataclass(frozen=True)
class Call:
    """One way to compute a case. Each stage is Python source, and all run in one scope.

    The scope starts with `np`, `Unsupported`, what the adapter's prelude defines, the entries of `data`, and
    the inputs `x0`, `x1`, ... in the case's layout. It must end with the output array in `y`.
    Only validated numbers and fixed words go into the source, never a case's name or note.
    """

    route: str
    """Tells this call from the backend's others for the case. Short and stable: it keys the results."""
    run: str = ""
    """The native call alone; what a benchmark times."""
    build: str = ""
    """Makes the operator. `before` steps share it for as long as their `build` and `data` stay the same."""
    feed: str = ""
    """Turns the inputs into the framework's tensors."""
    fetch: str = ""
    """Turns the framework's result into a NumPy array."""
    data: Mapping[str, bytes] = field(default_factory=dict)
    """Serialised models, by variable name."""
    shown: str = ""
    """The call in one line, where `run` alone does not say it, as with a model's node."""
    composed: bool = False
    """Built from general tensor ops, because the framework has no such op."""
    setting: str = ""
    """What a user must change from the framework's defaults to take this route, such as `without XNNPACK`."""
    isolated: bool = False
    """May corrupt the worker's memory, so the next call gets a new worker."""
    eager: "Call | None" = None
    """The call that a conversion path made this one from."""

    @property
    def text(self) -> str:
        return self.shown or self.run.removeprefix("y = ")


@dataclass(frozen=True)
class Outcome:
    """What one call gave, before any judging."""

    status: Literal["ok", "unsupported", "error", "crash", "timeout"]
    output: Array | None = None
    """In the case's layout."""
    message: str = ""
    detail: str = ""
    """The traceback, or the end of a lost worker's log."""
    call: str = ""
    """The native call, where the backend itself words it."""
    altered: Sequence[int] = ()
    """The inputs that the call wrote to."""
    seconds: list[float] = field(default_factory=list)
    excused: bool = False
    """It is `unsupported` for what nobody promised, so no support profile can claim it."""
    refused: bool = False
    """The backend itself declined the call, which its adapter had written."""
    eager: "Outcome | None" = None
    """What the call's `eager` gave."""

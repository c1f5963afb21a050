"""What a backend module provides.

An adapter runs in the host and never imports its framework. It writes each native call as Python source,
and a worker executes that. So the call that is judged, timed, printed and saved as a reproducer is one
text, and the worker's interpreter needs only NumPy and the framework.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from conformance.api import Spec, Unsupported
from conformance.tensors import Array

_BOOT = Path(__file__).parents[1] / "workers" / "boot.py"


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
    isolated: bool = False
    """May corrupt the worker's memory, so the next call gets a new worker."""

    @property
    def text(self) -> str:
        return self.shown or self.run.removeprefix("y = ")


class Adapter:
    """Subclasses add a method per op, named after it: `(spec, inputs) -> Iterable[Call]`.

    Such a method raises `Unsupported` with the reason when the framework documents no call for the case.
    """

    install: ClassVar[str] = ""
    """How to get the framework."""
    modules: ClassVar[tuple[str, ...]] = ()
    """The framework's modules. While one is missing the backend is not installed, rather than broken."""
    automatic: ClassVar[bool] = True
    """Runs when no backend is named, if it is installed."""
    accepts: ClassVar[Mapping[str, str] | None] = {}
    """Its options, each with a line of help; None takes any."""
    declined_by: ClassVar[tuple[str, ...]] = ()
    """Names of the exception classes by which the framework says that it has no such kernel."""
    refusals: ClassVar[tuple[str, ...]] = ()
    """Phrases by which it says so, where it raises the same class for its faults."""
    live: ClassVar[bool] = True
    """False where outputs were stored earlier: `stored_output` gives them, and no other case can be tried."""
    speaks_python: ClassVar[bool] = True
    """False for an external program, which gets the case and no source."""

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        self.options, self.python = options, python
        self.about: dict[str, Any] = {}
        """What `probe` found; set before any call is written."""
        self.timed = False
        """In a benchmark, where the framework's idle threads spin as they do by default."""

    def command(self) -> Sequence[str]:
        """Starts the worker. May raise `NotInstalled`."""
        return [self.python or sys.executable, str(_BOOT)]

    def environment(self) -> Mapping[str, str]:
        return {}

    def prelude(self) -> str:
        """Source run once per worker: the imports. Raising `Unsupported` means that the target is absent."""
        return ""

    def probe(self) -> str:
        """Source that sets `about` to a dict with `version`, `device` and anything the adapter needs."""
        return "about = {}"

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        """`inputs` are in the case's layout; they are for embedding constants."""
        translate = getattr(self, spec["op"], None)
        if translate is None:
            raise Unsupported(f"has no {spec['op']}")
        calls: Iterable[Call] = translate(spec, inputs)
        return calls

    def stored_output(self, case_id: str, dtype: str, shapes: Sequence[Sequence[int]]) -> Array:
        """For a backend that is not `live`. Raises `Unsupported`, or `ValueError` for a bad output."""
        raise NotImplementedError


class NotInstalled(Exception):
    """The backend's framework, program or device is absent from this machine."""

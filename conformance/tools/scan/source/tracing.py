"""What the tracers of both frameworks share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from conformance.core.tensors import Array


@dataclass
class Operation:
    """One result of a source model that depends on its inputs."""

    label: str
    """Empty for an input."""
    reads: list[int]
    """The positions of the earlier results that it is computed from."""
    size: int = 0


Watcher = Callable[[Operation, Array], None]


class Tracer(Protocol):
    def __call__(self, feeds: dict[str, Array], watch: Watcher) -> list[tuple[int, Array]]:
        """Runs the model, and shows `watch` each result in order. Returns each output with its position."""

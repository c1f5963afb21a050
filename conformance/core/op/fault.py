"""One planted fault."""

from collections.abc import Callable
from dataclasses import dataclass

from conformance.api import Plugin


@dataclass(frozen=True)
class Fault:
    name: str
    op: str
    kind: str
    """coordinates, borders, rounding, precision, layout, indexing, tails, size, quantization, ..."""
    description: str
    """What the author of such a kernel did wrong."""
    make: Callable[[], Plugin]
    """A fresh instance of the faulty backend."""

"""A model file as a runtime is handed it: the user's own, or a copy that is cut to give other tensors."""

from pathlib import Path
from typing import NamedTuple

from conformance.core.tensors import Array


class Variant(NamedTuple):
    path: Path
    feeds: dict[str, Array]
    """The values of its inputs, by the file's names and in its order."""
    outputs: dict[str, str]
    """The name in the user's model of each of its outputs, by the file's names and in its order."""

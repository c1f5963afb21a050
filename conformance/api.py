"""What a backend sees. Every command and worker imports this, so it loads only the standard library."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import numpy as np

    Array = np.ndarray[Any, np.dtype[Any]]

Spec = dict[str, Any]
"""A case as plain JSON data: see docs/backends/plug-ins.md."""


class Unsupported(Exception):
    """Raised by a backend, with the reason, to decline a case."""


@dataclass(frozen=True)
class CaseView:
    """A case as a plug-in receives it."""

    id: str
    _spec: Spec

    @property
    def name(self) -> str:
        return str(self._spec["name"])

    @property
    def op(self) -> str:
        return str(self._spec["op"])

    def to_dict(self) -> Spec:
        return copy.deepcopy(self._spec)


class Plugin(Protocol):
    """A whole backend."""

    def run(self, case: CaseView, inputs: list[Array]) -> Array: ...

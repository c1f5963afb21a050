"""Declares a fault as a subclass of a correct backend that changes one thing."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, TypeVar

import numpy as np

from conformance.api import Plugin
from conformance.core.op.fault import Fault
from conformance.core.tensors import Array

Backend = TypeVar("Backend", bound=Plugin)
Variant = Mapping[str, Any]


def every(**choices: Sequence[Any]) -> list[Variant]:
    """A variant for each combination of these attributes."""
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def as_if_packed(array: Array) -> Array:
    """What code reads that takes an array's address and shape, and not its strides."""
    bits = array.view(f"u{array.itemsize}")  # `as_strided` does not know bfloat16.
    memory = np.lib.stride_tricks.as_strided(bits, (array.size,), (array.itemsize,))
    return memory.view(array.dtype).reshape(array.shape)


class Planter:
    """`@plant(kind)` lists a class in `faults`: its name, hyphenated, and its docstring describe it.

    With `variants`, each set of class attributes is a fault of its own, and fills in the docstring's braces.
    Other keywords, here or for the whole planter, are fields of `Fault`.
    """

    def __init__(self, op: str, **fields: tuple[str, ...]) -> None:
        self.op = op
        self.fields = fields
        self.faults: list[Fault] = []

    def __call__(
        self, kind: str, variants: Sequence[Variant] = ({},), **fields: tuple[str, ...]
    ) -> Callable[[type[Backend]], type[Backend]]:
        def listed(backend: type[Backend]) -> type[Backend]:
            family = re.sub(r"(?<=.)(?=[A-Z])", "-", backend.__name__).lower()
            for variant in variants:
                name = "-".join(map(str, (family, *variant.values()))).replace("_", "-")
                description = (inspect.getdoc(backend) or name).format_map(variant)
                make = type(backend.__name__, (backend,), dict(variant))
                self.faults.append(Fault(name, self.op, kind, description, make, **self.fields | fields))
            return backend

        return listed

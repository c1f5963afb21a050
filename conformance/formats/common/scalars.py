"""Python numbers as operands, for the frameworks that take them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from conformance.core.tensors import FLOATS, Array
from conformance.formats.common.eager import weights
from conformance.reference.eltwise.spec import EltwiseSpec

_OPERATORS = {
    "sum": "+",
    "sub": "-",
    "prod": "*",
    "div": "/",
    "pow": "**",
    "mod": "%",
    "floor_div": "//",
    "equal": "==",
    "not_equal": "!=",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
}


class Scalar(NamedTuple):
    """One of a case's two inputs, as a Python number."""

    position: int
    number: bool | int | float

    @property
    def other(self) -> int:
        """The position of the input that stays a tensor."""
        return 1 - self.position

    def beside(self, tensor: str) -> list[str]:
        """The source of both operands, in the case's order."""
        number = repr(self.number) if math.isfinite(self.number) else f"float('{self.number}')"
        return [tensor, number] if self.position else [number, tensor]

    def by_operator(self, spec: EltwiseSpec, tensor: str) -> str | None:
        """The case as Python's own operator writes it, if there is one."""
        operation, dtype = spec["operation"], spec["dtype"]
        # `/` gives a float even for integers.
        if operation not in _OPERATORS or dtype == "bool" or (operation == "div" and dtype not in FLOATS):
            return None
        a, b = self.beside(tensor)
        if a.startswith("-"):
            a = f"({a})"  # `**` binds tighter than a sign.
        return f"({a} {_OPERATORS[operation]} {b})"


def find_scalar(spec: EltwiseSpec, inputs: Sequence[Array]) -> Scalar | None:
    """The input that a Python number can stand for: a constant of one element that adds no axis."""
    tensors = spec["inputs"]
    if len(tensors) != 2 or weights(spec) or "quant" in tensors[0]:
        return None
    for position in (1, 0):
        own, other = tensors[position], tensors[1 - position]
        if "constant" not in own or inputs[position].size > 1 or len(own["shape"]) > len(other["shape"]):
            continue
        # A case's `scalar` is held in one of these types.
        if "dtype" not in own or (own["dtype"] in ("float64", "int64") and not own["shape"]):
            return Scalar(position, inputs[position].item())
    return None

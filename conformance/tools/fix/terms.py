"""Arithmetic that is done at once where its numbers are known, and otherwise becomes nodes of the model.

So one formula gives constant weights for a fixed length, and the nodes that compute them for an open one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.core.tensors import Array
from conformance.tools.fix.building import Builder

_NUMPY: dict[str, Callable[..., Any]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Min": np.minimum,
    "Max": np.maximum,
    "Abs": np.abs,
    "Floor": np.floor,
    "Ceil": np.ceil,
}


@dataclass(frozen=True)
class Term:
    builder: Builder
    dtype: str
    """The float type that it has in the model. Known numbers stay float64 until they go there."""
    value: Array | str
    """Its numbers, or the name of the tensor that holds them."""

    @property
    def known(self) -> Array | None:
        return None if isinstance(self.value, str) else self.value

    def of(self, value: Any) -> "Term":
        """Another term of the same model, from numbers or the name of a tensor."""
        return Term(
            self.builder, self.dtype, value if isinstance(value, str) else np.array(value, np.float64)
        )

    def tensor(self, dtype: str = "") -> str:
        if not isinstance(self.value, str):
            return self.builder.constant(self.value, dtype or self.dtype)
        return self.builder.cast(self.value, dtype) if dtype else self.value

    def apply(self, op_type: str, *others: "Term | float") -> "Term":
        terms = [self, *(other if isinstance(other, Term) else self.of(other) for other in others)]
        if all(term.known is not None for term in terms):
            return self.of(_NUMPY[op_type](*(term.known for term in terms)))
        return self.of(self.builder.node(op_type, *(term.tensor() for term in terms)))

    def __add__(self, other: "Term | float") -> "Term":
        return self.apply("Add", other)

    def __sub__(self, other: "Term | float") -> "Term":
        return self.apply("Sub", other)

    def __mul__(self, other: "Term | float") -> "Term":
        return self.apply("Mul", other)

    def __truediv__(self, other: "Term | float") -> "Term":
        return self.apply("Div", other)

    def floor(self) -> "Term":
        return self.apply("Floor")

    def ceil(self) -> "Term":
        return self.apply("Ceil")

    def at_least(self, low: "Term | float") -> "Term":
        return self.apply("Max", low)

    def at_most(self, high: "Term | float") -> "Term":
        return self.apply("Min", high)

    def is_positive(self) -> "Term":
        """1 or 0."""
        return self.ceil().at_least(0).at_most(1)

    def reshaped(self, shape: Sequence[int]) -> "Term":
        """A length of 0 keeps the term's own, as in ONNX."""
        if isinstance(self.value, str):
            return self.of(self.builder.reshape(self.value, shape))
        own = self.value.shape
        return self.of(self.value.reshape([length or own[axis] for axis, length in enumerate(shape)]))

    def row_sums(self) -> "Term":
        if isinstance(self.value, str):
            return self.of(self.builder.sum(self.value, axis=1, keepdims=1))
        return self.of(self.value.sum(axis=1, keepdims=True))

    def counting(self) -> "Term":
        """0, 1, 2 and so on, up to but without this scalar."""
        if self.known is not None:
            return self.of(np.arange(float(self.known)))
        return self.of(self.builder.cast(self.builder.counting(self.tensor("int64")), self.dtype))

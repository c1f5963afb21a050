"""One input tensor of a case: its description, and the array that it stands for."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from conformance.api import Spec
from conformance.core.schema import fills
from conformance.core.schema.fields import (
    MAX_RANK,
    AnyCase,
    Contradiction,
    DType,
    Integer,
    Length,
    Many,
    Model,
    Positive,
    check_elements,
)
from conformance.core.tensors import FLOATS, Array, numpy_dtype

QUANTIZABLE = ("uint8", "int8", "int16")


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _number(value: Any) -> int | float:
    if isinstance(value, int | float):
        return value
    # YAML reads `nan`, `inf` and quoted numbers as text.
    for kind in (int, float):
        try:
            return kind(str(value))
        except ValueError:
            continue
    raise ValueError(f"{value!r} is not a number")


Values = Annotated[
    list[bool | int | float], BeforeValidator(lambda value: [_number(item) for item in _flattened(value)])
]
Shape = Annotated[Many[Length], Field(max_length=MAX_RANK)]
Bounds = Annotated[Values, Field(min_length=2, max_length=2)]
Fill = Annotated[
    Literal[
        "random",
        "ramp",
        "checker",
        "extremes",
        "flat",
        "impulse",
        "wide",
        "special",
        "speckled",
        "all_pairs",
        "divisor",
    ],
    AnyCase,
]


class Quant(Model):
    """real = scale * (code - zero_point)."""

    scale: Annotated[Positive, Field(ge=1e-30, le=1e30)]
    zero_point: Annotated[Integer, Field(ge=-(2**24), le=2**24)] = 0


def check_fit(path: tuple[str | int, ...], values: list[Any], dtype: str) -> None:
    """Refuses a value that `dtype` would turn into another; rounding a float is no such change."""
    if dtype in FLOATS:
        with np.errstate(over="ignore"):
            stored = np.array([math.inf if abs(value) >= 2**1024 else value for value in values], np.float64)
            overflows = np.isinf(stored.astype(numpy_dtype(dtype)))
        misfits = [values[index] for index in np.flatnonzero(overflows) if abs(values[index]) != math.inf]
    else:
        low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        misfits = [value for value in values if not low <= value <= high or value != int(value)]
    if misfits:
        raise Contradiction(path, f"{misfits[0]} does not fit {dtype}")


def literal_array(values: list[Any], dtype: str) -> Array:
    if dtype in FLOATS:
        return np.array(values, np.float64).astype(numpy_dtype(dtype))
    return np.array([int(value) for value in values], dtype)


class Input(Model):
    shape: Shape
    """Channels-first, whatever the case's layout."""
    values: Values | None = None
    """Row-major; nested lists are flattened."""
    fill: Fill | None = None
    """A seeded pattern; `random` when there are no `values` and no `file`."""
    range: Bounds | None = None
    """The lowest and highest value of the fill."""
    file: str | None = None
    """A .npy file or a picture, relative to the case file."""
    dtype: DType | None = None
    quant: Quant | None = None
    constant: bool = False
    """The adapter embeds this input in the model."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_elements("shape", "the input", self.shape)
        sources = [key for key in ("values", "fill", "file") if getattr(self, key) is not None]
        if len(sources) > 1:
            raise Contradiction(sources[1], f"give one of values, fill and file, not {' and '.join(sources)}")
        if self.values is not None and len(self.values) != math.prod(self.shape):
            needed = math.prod(self.shape)
            raise Contradiction("values", f"shape {self.shape} needs {needed} values, not {len(self.values)}")
        if self.range is not None:
            if sources not in ([], ["fill"]) or self.fill in ("wide", "special", "divisor"):
                raise Contradiction("range", f"has no effect with {self.fill or sources[0]}")
            if not -math.inf < self.range[0] <= self.range[1] < math.inf:
                raise Contradiction("range", "needs two finite numbers, the lower first")
        return self

    def check_type(self, position: int, dtype: str) -> None:
        for key in ("values", "range"):
            if values := getattr(self, key):
                check_fit(("inputs", position, key), values, dtype)
        if self.quant and dtype not in QUANTIZABLE:
            raise Contradiction(
                ("inputs", position, "quant"), f"needs dtype {', '.join(QUANTIZABLE)}, not {dtype}"
            )

    def to_dict(self) -> Spec:
        spec: Spec = {"shape": list(self.shape)}
        if self.quant:
            spec["quant"] = self.quant.model_dump()
        if self.dtype:
            spec["dtype"] = self.dtype
        if self.constant:
            spec["constant"] = True
        return spec

    def array(self, dtype: str, seed: int, position: int) -> Array:
        if self.values is not None:
            return literal_array(self.values, dtype).reshape(self.shape)
        if self.file is not None:
            from conformance.core.schema.tensor_files import read_tensor

            return read_tensor(Path(self.file), tuple(self.shape), dtype)
        bounds = (self.range[0], self.range[1]) if self.range else None
        request = fills.Request(tuple(self.shape), numpy_dtype(dtype), bounds, seed, position)
        return fills.generate(self.fill or "random", request)

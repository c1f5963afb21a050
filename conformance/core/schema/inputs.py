"""One input tensor of a case: its description, and the array that it stands for."""

import math
from collections.abc import Iterator, Mapping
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
ViewKind = Annotated[Literal["sliced", "stepped", "transposed", "expanded"], AnyCase]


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
    scalar: Annotated[bool | int | float, BeforeValidator(_number)] | None = None
    """A Python number in place of a tensor. It stands for a constant of shape []."""
    view: ViewKind | None = None
    """How the input lies in memory, for the backends that take strided arrays."""
    along: Annotated[Many[Integer], Field(min_length=1, max_length=MAX_RANK)] | None = None
    """The axes that `view` acts on; the last two unless set."""

    @model_validator(mode="before")
    @classmethod
    def _shape_of_scalar(cls, entry: Any) -> Any:
        if not isinstance(entry, Mapping) or entry.get("scalar") is None:
            return entry
        for key, value in entry.items():
            if key != "scalar" and key in cls.model_fields and value is not None:
                raise Contradiction(key, "a scalar is a Python number, and takes no other key")
        return {**entry, "shape": []}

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
        if self.view:
            self._check_view()
        elif self.along:
            raise Contradiction("along", "has no effect without view")
        return self

    def _check_view(self) -> None:
        rank = len(self.shape)
        if self.constant:
            raise Contradiction("view", "a constant lies in the model, so it cannot be a view")
        for axis in self.along or ():
            if not -rank <= axis < rank:
                raise Contradiction("along", f"shape {self.shape} has no axis {axis}")
        axes = self.view_axes
        if len(set(axes)) < len(axes):
            raise Contradiction("along", "names an axis twice")
        fewest = 2 if self.view == "transposed" else 1
        if len(axes) < fewest:
            raise Contradiction("view", f"{self.view} acts on at least {fewest} of the input's axes")
        if self.view in ("sliced", "stepped"):
            larger = list(self.shape)
            for axis in axes:
                larger[axis] += 2 if self.view == "sliced" else larger[axis]
            check_elements("view", "the array behind the view", larger)
        if self.view == "expanded" and self.values is not None:
            listed = np.array(self.values, object).reshape(self.shape).astype(str)
            if (listed != self.repeated(listed)).any():
                raise Contradiction("values", f"an expanded view needs values that repeat along axes {axes}")

    @property
    def view_axes(self) -> list[int]:
        """The channels-first axes that `view` acts on."""
        rank = len(self.shape)
        return [axis % rank for axis in self.along] if self.along else list(range(rank))[-2:]

    def repeated(self, array: Array) -> Array:
        """The array as this input can hold it: an expanded view repeats its first values along its axes."""
        if self.view == "expanded":
            for axis in self.view_axes:
                array = array.take([0] * array.shape[axis], axis)
        return array

    def spell_out_scalar(self, position: int, dtype: str) -> None:
        """Turns `scalar` into the constant that holds the Python number exactly, in a case of this type."""
        if self.scalar is None:
            return
        if dtype in FLOATS:
            self.dtype = "float64" if isinstance(self.scalar, float) else "int64"
        check_fit(("inputs", position, "scalar"), [self.scalar], self.dtype or dtype)
        self.values, self.constant, self.scalar = [self.scalar], True, None

    @property
    def is_scalar(self) -> bool:
        """Whether a Python number can stand for this input."""
        return self.constant and not self.shape and not self.quant

    def check_type(self, position: int, dtype: str) -> None:
        for key in ("values", "range"):
            if values := getattr(self, key):
                check_fit(("inputs", position, key), values, dtype)
        if self.quant and dtype not in QUANTIZABLE:
            raise Contradiction(
                ("inputs", position, "quant"), f"needs dtype {', '.join(QUANTIZABLE)}, not {dtype}"
            )

    def to_dict(self) -> Spec:
        """The input as backends see it. A view changes no value, so it is not among the keys."""
        spec: Spec = {"shape": list(self.shape)}
        if self.quant:
            spec["quant"] = self.quant.model_dump()
        if self.dtype:
            spec["dtype"] = self.dtype
        if self.constant:
            spec["constant"] = True
        return spec

    def without_values(self) -> dict[str, Any]:
        """The input as an entry of a case file, but for where its values come from."""
        return self.to_dict() | self.model_dump(include={"view", "along"}, exclude_none=True)

    def array(self, dtype: str, seed: int, position: int) -> Array:
        if self.values is not None:
            return literal_array(self.values, dtype).reshape(self.shape)
        if self.file is not None:
            from conformance.core.schema.tensor_files import read_tensor

            return read_tensor(Path(self.file), tuple(self.shape), dtype)
        bounds = (self.range[0], self.range[1]) if self.range else None
        request = fills.Request(tuple(self.shape), numpy_dtype(dtype), bounds, seed, position)
        return fills.generate(self.fill or "random", request)

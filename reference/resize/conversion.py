"""From resampled input values, give or take an error, to ranges of the output type."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..accepted import Array, Precision, Range, saturated
from ..dtypes import numpy_dtype
from ..formats import HALF_TYPES, comparable, float_info
from ..spec import CaseSpec, Quant
from .errors.coordinates import UNIT

# One roundoff for the backend, and one for the reference, which has no wider type to compute in.
DOUBLE_UNIT = 2 * 2.0**-53


@dataclass(frozen=True)
class Conversion:
    """output = (input - input_zero) * factor + output_zero, in the type `name`."""

    name: str
    precision: Precision
    factor: float = 1
    input_zero: int = 0
    output_zero: int = 0

    @classmethod
    def of(cls, spec: CaseSpec, precision: Precision) -> "Conversion":
        plain = Quant(scale=1, zero_point=0)
        source, result = spec["inputs"][0].get("quant", plain), spec.get("output_quant", plain)
        factor = source["scale"] / result["scale"]
        name = spec.get("output_dtype", spec["dtype"])
        return cls(name, precision, factor, source["zero_point"], result["zero_point"])

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return numpy_dtype(self.name)

    @property
    def integral(self) -> bool:
        return self.dtype.kind in "iu"

    @property
    def rescales(self) -> bool:
        return self.factor != 1 or self.input_zero != self.output_zero

    @property
    def unit(self) -> float:
        return DOUBLE_UNIT if self.name == "float64" and not self.precision.intermediate else UNIT

    @cached_property
    def narrowest(self) -> list[Any]:
        """The limits of each float type that values may be held in."""
        names = [name for name in (self.name, self.precision.intermediate) if name in HALF_TYPES]
        names.append("float32" if self.unit == UNIT else "float64")
        return [float_info(numpy_dtype(name)) for name in names]

    @cached_property
    def half_unit(self) -> float:
        """The unit roundoff of the coarsest half type that values may be held in; 0 if there is none."""
        return max((float(info.eps) / 2 for info in self.narrowest if info.bits == 16), default=0)

    @property
    def declares_half(self) -> bool:
        return self.precision.intermediate in HALF_TYPES

    @cached_property
    def underflow(self) -> float:
        """Subnormal inputs and a subnormal result may each flush to zero."""
        return 2 * max(float(info.smallest_normal) for info in self.narrowest)

    def scaled(self, values: Array, error: Array) -> tuple[Array, Array]:
        """Values and their errors in output units."""
        if not self.rescales:
            return values, error
        result = (values - self.input_zero) * self.factor + self.output_zero
        # Two scales, their quotient, a product and two sums round, none on more than all the terms together.
        terms = (np.abs(values) + abs(self.input_zero)) * self.factor + abs(self.output_zero)
        return result, error * np.float64(self.factor) + 8 * self.unit * terms

    def around(self, centre: Array, error: Array) -> Range:
        """What a value within `error` of `centre` can become in the output type."""
        if not self.integral:
            if self.precision.output_rounding != "nearest":
                error = error + float(float_info(self.dtype).eps) * np.abs(centre)
            # Rounding keeps order, so the rounded ends bound every rounded value between them.
            low, high = (comparable(end.astype(self.dtype)) for end in (centre - error, centre + error))
            return Range(low, high)
        if self.precision.output_rounding == "nearest":
            error = error + 0.5
            low, high = np.ceil(centre - error), np.floor(centre + error)
        else:
            # Values round up below `turn`: never for floor, else below code 0 or below the real 0.
            floor = self.precision.output_rounding == "floor"
            turns = [-np.inf] * 2 if floor else sorted((0, self.output_zero))
            low, high = (
                np.where(end < turn, np.ceil(end), np.floor(end))
                for end, turn in zip((centre - error, centre + error), turns, strict=True)
            )
        return Range(saturated(low, self.dtype), saturated(high, self.dtype))

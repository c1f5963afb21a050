"""Faults in integer arithmetic: width, sign, overflow and rounding."""

import numpy as np

from conformance.api import Spec
from conformance.core.tensors import Array
from conformance.ops.common.planting import Planter
from conformance.ops.eltwise.faults.plain import PlainEltwise, truncated

plant = Planter("eltwise")


class _Renamed(PlainEltwise):
    """Runs one operation on plain integers as another."""

    renamed: tuple[str, str]

    def step(self, a: Array, b: Array) -> Array:
        if self.integral and self.operation == self.renamed[0]:
            self.operation = self.renamed[1]
        return super().step(a, b)


class _ThroughFloat(PlainEltwise):
    through: tuple[str, str]

    def decode(self, values: Array, position: int) -> Array:
        if self.dtype == self.through[0]:
            return self.whole(values.astype(self.through[1])).astype(object)
        return super().decode(values, position)


@plant("narrowing", types=())
class IntThroughSingle(_ThroughFloat):
    """Holds int32 in float32, which is exact up to 2^24."""

    through = ("int32", "float32")


@plant("narrowing", types=())
class LongThroughDouble(_ThroughFloat):
    """Holds int64 in float64, which is exact up to 2^53."""

    through = ("int64", "float64")


@plant("narrowing", types=())
class LongAsInt(PlainEltwise):
    """Keeps the low 32 bits of an int64 input."""

    def decode(self, values: Array, position: int) -> Array:
        return super().decode(values.astype(np.int32) if self.dtype == "int64" else values, position)


@plant("narrowing", types=())
class PowThroughDouble(PlainEltwise):
    """Calls the float64 pow for int64."""

    def step(self, a: Array, b: Array) -> Array:
        exact = super().step(a, b)
        if self.operation == "pow" and self.dtype == "int64":
            fits = abs(exact) < 2**63
            return np.where(fits, self.whole(np.where(fits, exact, 0)).astype(object), exact)
        return exact


@plant("narrowing", types=())
class UnsignedReadAsSigned(PlainEltwise):
    """Uses the int32 kernel for uint32, which is right until order matters."""

    def decode(self, values: Array, position: int) -> Array:
        return super().decode(values.astype(np.int32) if self.dtype == "uint32" else values, position)


@plant("narrowing", types=())
class ComputedInInputType(PlainEltwise):
    """Computes in the type that the inputs share, and widens afterwards."""

    def read(self, spec: Spec) -> Spec:
        types = {tensor.get("dtype") for tensor in spec["inputs"]}
        if types == {"uint8"} and spec["operation"] in ("sum", "sub", "prod"):
            return {"output_dtype": spec["dtype"], **spec, "dtype": "uint8"}
        return spec


@plant("overflow", types=("uint8",))
class AlwaysSaturates(PlainEltwise):
    """Saturates 8-bit results that should wrap."""

    def read(self, spec: Spec) -> Spec:
        return spec | {"overflow": "saturate"} if spec["dtype"] in ("uint8", "int8") else spec


@plant("overflow", types=())
class WideTypesNeverSaturate(PlainEltwise):
    """Saturates only where the CPU has an instruction for it: 8 and 16 bits."""

    def read(self, spec: Spec) -> Spec:
        return spec | {"overflow": "wrap"} if spec["dtype"][-2:] in ("32", "64") else spec


@plant("overflow", types=())
class SymmetricSaturation(PlainEltwise):
    """Saturates int8 at -127."""

    def fit(self, values: Array, dtype: str) -> Array:
        fitted = super().fit(values, dtype)
        if dtype == "int8" and self.spec["overflow"] == "saturate":
            return np.asarray(np.maximum(fitted, -127))
        return fitted


@plant("overflow", types=())
class SaturatesOnceAtTheEnd(PlainEltwise):
    """Sums all inputs in a wide accumulator, where each step should saturate."""

    def read(self, spec: Spec) -> Spec:
        if spec["operation"] == "sum" and not spec["coeff"]:
            return spec | {"coeff": [1] * len(spec["inputs"])}
        return spec


@plant("overflow", types=())
class SaturatesAtEachStep(PlainEltwise):
    """Saturates after each addition, where only the whole sum should saturate."""

    def read(self, spec: Spec) -> Spec:
        return {key: value for key, value in spec.items() if key != "saturation"}


@plant("overflow", types=("uint8",))
class MeanOverflows(PlainEltwise):
    """Sums a mean in the inputs' own type."""

    def average(self, total: Array, count: Array) -> Array:
        return super().average(self.fit(total, self.dtype) if self.integral else total, count)


@plant("overflow", types=("uint8",))
class AbsOfWrappedDifference(PlainEltwise):
    """Wraps a - b before taking its magnitude."""

    def step(self, a: Array, b: Array) -> Array:
        if self.integral and self.operation == "abs_diff":
            return np.asarray(abs(self.fit(a - b, self.dtype)))
        return super().step(a, b)


@plant("rounding", types=())
class DivisionFloors(_Renamed):
    """Rounds an integer quotient down, as Python does, instead of toward zero."""

    renamed = ("div", "floor_div")


@plant("rounding", types=())
class ModTakesSignOfDividend(_Renamed):
    """Uses C's % for mod."""

    renamed = ("mod", "fmod")


@plant("attributes", types=("uint8",))
class LogicalDoneBitwise(_Renamed):
    """Uses & for logical_and, so 1 and 2 is false."""

    renamed = ("logical_and", "bitwise_and")

    def step(self, a: Array, b: Array) -> Array:
        result = super().step(a, b)
        return np.asarray(result != 0) if self.spec["operation"] == "logical_and" else result


@plant("rounding", types=("uint8",))
class HalvesAwayFromZero(PlainEltwise):
    """Rounds an integer quotient's halves away from zero, not to even."""

    def step(self, a: Array, b: Array) -> Array:
        if self.integral and self.operation == "round_div":
            return np.asarray(truncated(2 * a + np.where(a < 0, -abs(b), abs(b)), 2 * b))
        return super().step(a, b)


@plant("rounding", types=())
class MeanByShift(PlainEltwise):
    """Halves with an arithmetic shift, which rounds negative means down."""

    def average(self, total: Array, count: Array) -> Array:
        return total // count.astype(total.dtype) if self.integral else super().average(total, count)


@plant("rounding", types=("uint8",))
class FloatResultTruncated(PlainEltwise):
    """Casts a real result to a plain integer, which truncates."""

    def whole(self, values: Array) -> Array:
        return super().whole(values if self.quantized else np.trunc(values))


@plant("attributes", types=())
class LogicalShiftOfSigned(PlainEltwise):
    """Shifts zeros into a negative value."""

    def step(self, a: Array, b: Array) -> Array:
        if self.operation == "shift_right":
            a = a % 2 ** np.iinfo(self.dtype).bits
        return super().step(a, b)


@plant("narrowing", types=())
class ShiftCountMasked(PlainEltwise):
    """Masks every shift count to 5 bits, 64-bit types included."""

    def step(self, a: Array, b: Array) -> Array:
        return super().step(a, b & 31 if self.operation.startswith("shift") else b)

"""Faults of accelerators in what they compute: narrow products, multipliers, fused bounds and half types."""

import math

import ml_dtypes
import numpy as np

from conformance.api import Spec
from conformance.core.op.slices import HALVES, QUANTIZED, SIGNED
from conformance.core.tensors import Array, numpy_dtype
from conformance.ops.common import halves, multipliers
from conformance.ops.common.common_core import CORE_OPERATIONS
from conformance.ops.common.planting import Planter, every
from conformance.ops.eltwise.faults.plain import PlainEltwise

plant = Planter("eltwise", core=CORE_OPERATIONS)

_ARITHMETIC = ("sum", "sub", "prod")


@plant("overflow", types=QUANTIZED, core=("prod",))
class ProductInDoubleWidth(PlainEltwise):
    """Saturates the product of two centred codes to a signed type of twice their width."""

    def step(self, a: Array, b: Array) -> Array:
        if self.operation != "prod" or not self.quantized or len(self.spec["inputs"]) > 2:
            return super().step(a, b)
        unit = math.prod(tensor["quant"]["scale"] for tensor in self.spec["inputs"])
        reach = unit * 2.0 ** (2 * np.iinfo(self.dtype).bits - 1)
        return np.asarray((a * b).clip(-reach, reach))


@plant("overflow", every(position=[0, 1]), types=QUANTIZED, core=_ARITHMETIC)
class CentredCodeInElementWidth(PlainEltwise):
    """Saturates code - zero_point of input {position} to a signed type of the codes' width."""

    position: int

    def decode(self, values: Array, position: int) -> Array:
        real = super().decode(values, position)
        if position != self.position or not self.quantized:
            return real
        reach = self.spec["inputs"][position]["quant"]["scale"] * 2.0 ** (8 * values.itemsize - 1)
        return np.asarray(real.clip(-reach, reach))


@plant("overflow", types=QUANTIZED, core=_ARITHMETIC)
class SaturatesBeforeZeroPoint(PlainEltwise):
    """Saturates the result to a signed type of the codes' width, and adds the zero point afterwards."""

    def quantize(self, values: Array, quant: Spec, dtype: str) -> Array:
        reach = quant["scale"] * 2.0 ** (np.iinfo(dtype).bits - 1)
        return super().quantize(values.clip(-reach, reach), quant, dtype)


@plant("overflow", types=SIGNED, core=_ARITHMETIC)
class LowestCodeUnused(PlainEltwise):
    """Saturates signed codes one step above the least."""

    def quantize(self, values: Array, quant: Spec, dtype: str) -> Array:
        codes = super().quantize(values, quant, dtype)
        return np.asarray(np.maximum(codes, -np.iinfo(dtype).max)) if codes.dtype.kind == "i" else codes


class _Requantizing(PlainEltwise):
    def held(self, multiplier: float) -> float:
        raise NotImplementedError

    def read(self, spec: Spec) -> Spec:
        if "output_quant" in spec and spec["operation"] in ("sum", "sub", "min", "max"):
            target = spec["output_quant"]["scale"]
            for tensor in spec["inputs"]:
                tensor["quant"]["scale"] = target * self.held(tensor["quant"]["scale"] / target)
        return spec


for _name, _flaw in multipliers.FLAWS.items():
    plant("quantization", types=QUANTIZED, core=("sum", "sub", "min", "max"))(
        type(_name, (_Requantizing,), {"held": staticmethod(_flaw), "__doc__": _flaw.__doc__})
    )


@plant("quantization", types=QUANTIZED, core=("sum", "sub", "min", "max"))
class CloseScalesTakenAsEqual(_Requantizing):
    """Does not rescale an input whose scale is within 1% of the output's."""

    def held(self, multiplier: float) -> float:
        return 1 if abs(multiplier - 1) < 0.01 else multiplier


@plant("quantization", types=QUANTIZED, core=("prod",))
class ProductMultiplierBelowOne(PlainEltwise):
    """Takes a product's multiplier to be below 1, as it is in most models."""

    def read(self, spec: Spec) -> Spec:
        if "output_quant" in spec and spec["operation"] == "prod":
            unit = math.prod(tensor["quant"]["scale"] for tensor in spec["inputs"])
            spec["output_quant"]["scale"] = max(spec["output_quant"]["scale"], unit)
        return spec


class _BoundsAsCodes(PlainEltwise):
    def code(self, steps: float, zero_point: int) -> float:
        """The code that is used for a bound of so many output steps."""
        raise NotImplementedError

    def bounds(self) -> tuple[float, float] | None:
        bounds, quant = super().bounds(), self.spec.get("output_quant")
        if not bounds or not quant:
            return bounds
        scale, zero_point = quant["scale"], quant["zero_point"]
        low, high = (
            (self.code(bound / scale, zero_point) - zero_point) * scale if math.isfinite(bound) else bound
            for bound in bounds
        )
        return low, high


@plant("activation", types=QUANTIZED, core=_ARITHMETIC)
class BoundTruncated(_BoundsAsCodes):
    """Turns a fused bound into a code without rounding."""

    def code(self, steps: float, zero_point: int) -> float:
        return math.trunc(steps) + zero_point


@plant("activation", types=QUANTIZED, core=("sum",))
class BoundWraps(_BoundsAsCodes):
    """Stores the code of a fused bound in the output's type, without saturating it."""

    def code(self, steps: float, zero_point: int) -> float:
        return int(np.int64(round(steps) + zero_point).astype(self.dtype))


@plant("activation", types=QUANTIZED, core=_ARITHMETIC)
class BoundByInputScale(_BoundsAsCodes):
    """Turns a fused bound into a code with the first input's scale."""

    def code(self, steps: float, zero_point: int) -> float:
        ratio = self.spec["output_quant"]["scale"] / self.spec["inputs"][0]["quant"]["scale"]
        return float(round(steps * ratio) + zero_point)


@plant("activation", core=_ARITHMETIC)
class BroadcastSkipsActivation(PlainEltwise):
    """Fuses the activation into the loop for equal shapes only."""

    def bounds(self) -> tuple[float, float] | None:
        first, second = self.spec["inputs"][:2]
        return super().bounds() if first["shape"] == second["shape"] else None


@plant("activation", core=_ARITHMETIC)
class LowerBoundAtMostZero(PlainEltwise):
    """Takes every lower bound above 0 for that of relu."""

    def bounds(self) -> tuple[float, float] | None:
        bounds = super().bounds()
        return bounds and (min(bounds[0], 0), bounds[1])


class _HalfResult(PlainEltwise):
    def spoiled(self, values: Array) -> Array:
        raise NotImplementedError

    def encode(self, values: Array) -> Array:
        return super().encode(
            self.spoiled(values) if self.dtype in HALVES and values.dtype != bool else values
        )


@plant("rounding", every(only=["sum", "prod", "div", "mean", "pow"]), types=HALVES, core=())
class HalfTruncated(_HalfResult):
    """Converts the result of {only} to the half type by dropping bits."""

    only: str

    def spoiled(self, values: Array) -> Array:
        return halves.toward_zero(values, numpy_dtype(self.dtype)) if self.operation == self.only else values


@plant("precision", types=HALVES, core=())
class HalfQuotientGain(_HalfResult):
    """Divides by way of a reciprocal that is one unit in the last place too large."""

    def spoiled(self, values: Array) -> Array:
        gain = 1 + float(ml_dtypes.finfo(numpy_dtype(self.dtype)).eps)
        return np.where(np.isfinite(values * 2), values * gain, values) if self.operation == "div" else values


@plant("overflow", types=("bfloat16",))
class HalfHasFloat16Range(_HalfResult):
    """Computes bfloat16 in a unit that has the exponents of float16."""

    def spoiled(self, values: Array) -> Array:
        return halves.in_float16_range(values) if self.dtype == "bfloat16" else values


@plant("overflow", types=HALVES)
class HalfOverflowSaturates(_HalfResult):
    """Gives the largest finite value in place of infinity."""

    def spoiled(self, values: Array) -> Array:
        largest = float(ml_dtypes.finfo(numpy_dtype(self.dtype)).max)
        return np.asarray(values.clip(-largest, largest))


@plant("special values", types=HALVES)
class HalfFlushedEarly(_HalfResult):
    """Flushes results below 2^-12 to zero."""

    def spoiled(self, values: Array) -> Array:
        return halves.flushed(values, 12)

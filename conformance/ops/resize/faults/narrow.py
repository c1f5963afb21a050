"""Faults of accelerators in what they compute: narrow accumulators, multipliers and half types."""

import ml_dtypes
import numpy as np

from conformance.api import Spec
from conformance.core.op.slices import HALVES, INTEGERS, QUANTIZED
from conformance.core.tensors import Array
from conformance.ops.common import halves, multipliers
from conformance.ops.common.common_core import CORE_MODES
from conformance.ops.common.planting import Planter, every
from conformance.ops.resize.faults.plain import Axis, PlainResize, Taps, along

plant = Planter("resize", core=("linear",))


@plant("precision", every(bits=[4, 6]))
class NarrowWeights(PlainResize):
    """Truncates the fraction of a coordinate to {bits} bits."""

    bits: int

    def kernel_taps(self, axis: Axis) -> Taps:
        index, weights = super().kernel_taps(axis)
        if weights.shape[1] != 2 or self.mode != "linear":
            return index, weights
        fraction = np.floor(weights[:, 1] * 2**self.bits) / 2**self.bits
        return index, np.stack([1 - fraction, fraction], axis=1)


@plant("overflow", types=INTEGERS)
class DifferenceInElementType(PlainResize):
    """Computes a + t * (b - a) with the difference saturated to the signed type of the elements' width."""

    def filter_axis(self, values: Array, axis: Axis) -> Array:
        index, weights = self.taps(axis)
        if self.dtype.kind not in "iu" or index.shape[1] != 2:
            return super().filter_axis(values, axis)
        a, b = (self.fetch(values, axis, tap) for tap in index.T)
        reach = 2.0 ** (8 * self.dtype.itemsize - 1)
        return np.asarray(a + along(weights[:, 1], axis, values) * (b - a).clip(-reach, reach - 1))


@plant("overflow", types=("qint8", "quint8"))
class CentredSumInSixteenBits(PlainResize):
    """Sums code - zero_point times 8-bit weights in a saturating int16."""

    def filter(self, values: Array, axes: list[Axis]) -> Array:
        result, quant = super().filter(values, axes), self.spec["inputs"][0].get("quant")
        if not quant or self.dtype.itemsize > 1:
            return result
        return np.asarray((result - quant["zero_point"]).clip(-128, 128) + quant["zero_point"])


class _Requantizing(PlainResize):
    def held(self, multiplier: float) -> float:
        raise NotImplementedError

    def read(self, spec: Spec) -> Spec:
        if "output_quant" in spec:
            scale, target = spec["inputs"][0]["quant"]["scale"], spec["output_quant"]
            if scale != target["scale"]:
                target["scale"] = scale / self.held(scale / target["scale"])
        return spec


for _name, _flaw in multipliers.FLAWS.items():
    plant("quantization", types=QUANTIZED, core=CORE_MODES)(
        type(_name, (_Requantizing,), {"held": staticmethod(_flaw), "__doc__": _flaw.__doc__})
    )


@plant("quantization", types=QUANTIZED, core=CORE_MODES)
class CloseScalesTakenAsEqual(_Requantizing):
    """Does not rescale when the scales are within 1% of each other."""

    def held(self, multiplier: float) -> float:
        return 1 if abs(multiplier - 1) < 0.01 else multiplier


class _HalfResult(PlainResize):
    def spoiled(self, values: Array) -> Array:
        raise NotImplementedError

    def convert(self, values: Array) -> Array:
        return super().convert(
            self.spoiled(values.astype(self.real)) if self.dtype.name in HALVES else values
        )


@plant("rounding", types=HALVES)
class HalfTruncated(_HalfResult):
    """Converts to the half type by dropping bits."""

    def spoiled(self, values: Array) -> Array:
        return halves.toward_zero(values, self.dtype)


@plant("precision", types=HALVES)
class HalfGain(_HalfResult):
    """Has weights that add up to one unit in the last place more than 1."""

    def spoiled(self, values: Array) -> Array:
        return values if self.mode == "nearest" else values * (1 + float(ml_dtypes.finfo(self.dtype).eps))


@plant("overflow", types=HALVES)
class HalfScaledUp(_HalfResult):
    """Sums with whole weights of 4 bits, in the range of float16."""

    def spoiled(self, values: Array) -> Array:
        return values if self.mode == "nearest" else halves.in_float16_range(values * 16) / 16


@plant("special values", types=HALVES, core=CORE_MODES)
class HalfFlushedEarly(_HalfResult):
    """Flushes results below 2^-12 to zero."""

    def spoiled(self, values: Array) -> Array:
        return halves.flushed(values, 12)

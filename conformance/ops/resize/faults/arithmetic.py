"""Faults in precision, rounding and quantization."""

from typing import Any

import ml_dtypes
import numpy as np

from conformance.api import Spec
from conformance.core.op.slices import BYTES, FINE, FLOATS, HALVES, INTEGERS, QUANTIZED, SIGNED
from conformance.core.tensors import Array, numpy_dtype
from conformance.ops.common.planting import Planter
from conformance.ops.resize.faults.plain import Axis, PlainResize

plant = Planter("resize")


@plant("precision")
class EightBitWeights(PlainResize):
    """Rounds weights to 8 fractional bits, as a texture unit does."""

    def normalised(self, weights: Array) -> Array:
        return np.asarray(np.rint(super().normalised(weights) * 256) / 256)


@plant("precision", types=FINE)
class FifteenBitWeights(PlainResize):
    """Uses its Q15 weight table for floats too."""

    def normalised(self, weights: Array) -> Array:
        return np.asarray(np.rint(super().normalised(weights) * 2**15) / 2**15)


@plant("precision", types=BYTES)
class FiveBitWeightsForBytes(PlainResize):
    """Has 32 phases in its 8-bit linear kernel."""

    def normalised(self, weights: Array) -> Array:
        weights = super().normalised(weights)
        return np.rint(weights * 32) / 32 if self.dtype.itemsize == 1 and weights.shape[1] == 2 else weights


@plant("precision", types=FINE)
class CubicFromTable(PlainResize):
    """Looks cubic weights up in a table of 1024 phases."""

    def kernel(self, d: Array) -> Array:
        return super().kernel(np.rint(d * 1024) / 1024 if self.mode == "cubic" else d)


@plant("precision", types=FINE)
class ShortPi(PlainResize):
    """Writes pi as 3.14 in its Lanczos kernel."""

    def kernel(self, d: Array) -> Array:
        return super().kernel(d * self.real(3.14 / np.pi) if self.mode == "lanczos" else d)


@plant("precision", types=(*FINE, "bfloat16"))
class HalfIntermediate(PlainResize):
    """Keeps the first pass's result in float16."""

    def between_passes(self, values: Array) -> Array:
        return super().between_passes(values).astype(np.float16).astype(self.real)


@plant("precision", types=HALVES)
class CoordinatesInElementType(PlainResize):
    """Computes coordinates in the half type of its tensors."""

    def coordinates(self, axis: Axis) -> Array:
        c = super().coordinates(axis)
        return c.astype(self.dtype).astype(self.real) if self.dtype.name in HALVES else c


@plant("precision", types=("float16",))
class HalfThroughBfloat(PlainResize):
    """Passes float16 tensors through bfloat16."""

    def load(self, tensor: Array) -> Array:
        source = super().load(tensor)
        return (
            source.astype(numpy_dtype("bfloat16")).astype(np.float16)
            if source.dtype == np.float16
            else source
        )


@plant("precision", types=())
class DoubleWithFloatWeights(PlainResize):
    """Keeps float32 weights for float64 tensors."""

    def normalised(self, weights: Array) -> Array:
        return super().normalised(weights).astype(np.float32)


@plant("precision", types=())
class NearestThroughFloat32(PlainResize):
    """Copies int32 elements by way of float32."""

    def copy(self, values: Array, axes: list[Axis]) -> Array:
        return super().copy(values.astype(np.float32) if values.dtype == np.int32 else values, axes)


@plant("precision", types=())
class NearestThroughFloat64(PlainResize):
    """Copies int64 elements by way of float64."""

    def copy(self, values: Array, axes: list[Axis]) -> Array:
        return super().copy(values.astype(np.float64) if values.dtype == np.int64 else values, axes)


@plant("precision", types=(*FINE, *HALVES))
class SmallWeightsDropped(PlainResize):
    """Skips taps that weigh less than 0.001."""

    def normalised(self, weights: Array) -> Array:
        return super().normalised(np.where(np.abs(weights) < 1e-3, 0, weights))


@plant("precision", types=FINE)
class EpsilonInDivisor(PlainResize):
    """Adds 1e-5 to the sum of weights before dividing by it."""

    def normalised(self, weights: Array) -> Array:
        return np.asarray(weights / (weights.sum(axis=1, keepdims=True) + 1e-5))


@plant("special values", types=FLOATS)
class NanBecomesZero(PlainResize):
    """Zeroes NaN results."""

    def filter(self, values: Array, axes: list[Axis]) -> Array:
        result = super().filter(values, axes)
        return np.where(np.isnan(result), 0, result)


@plant("special values", types=FLOATS)
class InfinityClamped(PlainResize):
    """Saturates float results to the largest finite value."""

    def filter(self, values: Array, axes: list[Axis]) -> Array:
        largest = float(ml_dtypes.finfo(self.dtype if self.dtype.name in HALVES else np.float32).max)
        return np.asarray(super().filter(values, axes).clip(-largest, largest))


@plant("special values", types=FLOATS)
class DenseMatrixSpreadsNan(PlainResize):
    """Multiplies by a dense weight matrix, so one NaN spoils its whole row."""

    def filter_axis(self, values: Array, axis: Axis) -> Array:
        return np.asarray(super().filter_axis(values, axis) + (values * 0).sum(axis.number, keepdims=True))


@plant("rounding", types=INTEGERS)
class Truncates(PlainResize):
    """Casts to the integer type without rounding."""

    def round(self, values: Array) -> Array:
        return np.asarray(np.trunc(values))


@plant("rounding", types=INTEGERS)
class TruncatesWithGuard(PlainResize):
    """Truncates after adding 0.01, which keeps flat images flat."""

    def round(self, values: Array) -> Array:
        return np.asarray(np.floor(values + 0.01))


@plant("rounding", types=SIGNED)
class HalfAddedBeforeCast(PlainResize):
    """Rounds as (int)(x + 0.5), which is wrong below zero."""

    def round(self, values: Array) -> Array:
        return np.asarray(np.trunc(values + 0.5))


@plant("rounding", types=INTEGERS)
class FirstPassTruncates(PlainResize):
    """Stores the first pass as integers, without rounding."""

    def between_passes(self, values: Array) -> Array:
        values = super().between_passes(values)
        return np.floor(values + 0.01) if self.dtype.kind in "iu" else values


@plant("rounding", types=INTEGERS)
class OvershootWraps(PlainResize):
    """Casts to 8 or 16 bits without saturating."""

    def saturate(self, whole: Array) -> Array:
        return (
            whole.astype(np.int64).astype(self.dtype) if self.dtype.itemsize <= 2 else super().saturate(whole)
        )


@plant("rounding", types=INTEGERS)
class AlwaysClamps(PlainResize):
    """Saturates integers between passes."""

    def read(self, spec: Spec) -> Spec:
        keeps_integers = "int" in spec["dtype"] and "output_dtype" not in spec
        return spec | {"intermediate": "clamped"} if keeps_integers else spec


@plant("rounding")
class FloatOvershootClamped(PlainResize):
    """Holds float results to the input's range."""

    def filter(self, values: Array, axes: list[Axis]) -> Array:
        result = super().filter(values, axes)
        return result.clip(values.min(), values.max()) if self.mode == "cubic" else result


@plant("rounding", types=())
class RoundsBeforeFloatOutput(PlainResize):
    """Resizes in the integer input type and converts to float32 afterwards."""

    def convert(self, values: Array) -> Array:
        return super().convert(
            np.rint(values) if self.spec["dtype"] == "uint8" != self.dtype.name else values
        )


@plant("quantization", types=SIGNED)
class SignedReadAsUnsigned(PlainResize):
    """Filters int8 and int16 codes as if they were unsigned."""

    def resize(self, source: Array, axes: list[Axis]) -> Array:
        if source.dtype not in (np.int8, np.int16) or self.dtype != source.dtype or self.mode != "linear":
            return super().resize(source, axes)
        unsigned = source.view(f"u{source.itemsize}")
        return np.rint(self.filter(unsigned.astype(self.real), axes)).astype(unsigned.dtype).view(self.dtype)


@plant("quantization", types=SIGNED)
class SymmetricSaturation(PlainResize):
    """Saturates int8 at -127, and int16 at -32767."""

    def saturate(self, whole: Array) -> Array:
        if self.dtype in (np.int8, np.int16):
            whole = np.maximum(whole, -np.iinfo(self.dtype).max)
        return super().saturate(whole)


class _MisreadsOutputQuant(PlainResize):
    def output_quant(self, spec: Spec, source: Spec, target: Spec) -> Any:
        return target

    def read(self, spec: Spec) -> Spec:
        if "output_quant" in spec:
            spec["output_quant"] = self.output_quant(spec, spec["inputs"][0]["quant"], spec["output_quant"])
        return spec


@plant("quantization", types=QUANTIZED)
class NearestSkipsRequantizing(_MisreadsOutputQuant):
    """Copies codes in nearest, whatever the output's quantization."""

    def output_quant(self, spec: Spec, source: Spec, target: Spec) -> Any:
        return source if spec["mode"] == "nearest" else target


@plant("quantization", types=QUANTIZED)
class SameSizeSkipsRequantizing(_MisreadsOutputQuant):
    """Copies codes when the size is unchanged."""

    def output_quant(self, spec: Spec, source: Spec, target: Spec) -> Any:
        return source if spec["size"] == spec["inputs"][0]["shape"][2:] else target


@plant("quantization", types=QUANTIZED)
class ComparesOnlyScales(_MisreadsOutputQuant):
    """Skips requantizing when the scales match, though the zero points differ."""

    def output_quant(self, spec: Spec, source: Spec, target: Spec) -> Any:
        return source if source["scale"] == target["scale"] else target


@plant("quantization", types=QUANTIZED)
class InputZeroPointOnOutput(_MisreadsOutputQuant):
    """Adds the input's zero point to the output."""

    def output_quant(self, spec: Spec, source: Spec, target: Spec) -> Any:
        return target | {"zero_point": source["zero_point"]}


@plant("quantization", types=QUANTIZED)
class CoarseMultiplier(_MisreadsOutputQuant):
    """Holds the ratio of the scales in 12 fractional bits."""

    def output_quant(self, spec: Spec, source: Spec, target: Spec) -> Any:
        return target | {"scale": source["scale"] * 4096 / round(source["scale"] / target["scale"] * 4096)}


@plant("quantization", types=QUANTIZED)
class ZeroPointInElementType(_MisreadsOutputQuant):
    """Stores the output's zero point in the output's type, where one outside its range wraps."""

    def output_quant(self, spec: Spec, source: Spec, target: Spec) -> Any:
        stored = np.int64(target["zero_point"]).astype(spec.get("output_dtype", spec["dtype"]))
        return target | {"zero_point": int(stored)}


@plant("quantization", types=QUANTIZED)
class BorderValueIsReal(PlainResize):
    """Quantizes the border value, which is a code already."""

    def read(self, spec: Spec) -> Spec:
        if quant := spec["inputs"][0].get("quant"):
            spec["border_value"] = spec["border_value"] / quant["scale"] + quant["zero_point"]
        return spec

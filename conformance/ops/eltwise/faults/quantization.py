"""Faults in the handling of quantized tensors."""

import math

import numpy as np

from conformance.api import Spec
from conformance.core.op.slices import QUANTIZED
from conformance.core.tensors import Array
from conformance.ops.common.planting import Planter
from conformance.ops.eltwise.faults.plain import PlainEltwise

plant = Planter("eltwise")


@plant("quantization", types=QUANTIZED)
class FirstScaleForAll(PlainEltwise):
    """Dequantizes every input with the first one's scale."""

    def dequantize(self, codes: Array, quant: Spec) -> Array:
        return super().dequantize(codes, quant | {"scale": self.spec["inputs"][0]["quant"]["scale"]})


@plant("quantization", types=QUANTIZED)
class OutputKeepsInputZeroPoint(PlainEltwise):
    """Quantizes the output with the first input's zero point."""

    def quantize(self, values: Array, quant: Spec, dtype: str) -> Array:
        zero_point = self.spec["inputs"][0]["quant"]["zero_point"]
        return super().quantize(values, quant | {"zero_point": zero_point}, dtype)


@plant("quantization", types=QUANTIZED)
class ZeroPointStoredInCodeType(PlainEltwise):
    """Stores a zero point in the tensor's own type, where one outside its range wraps."""

    def dequantize(self, codes: Array, quant: Spec) -> Array:
        stored = int(np.int64(quant["zero_point"]).astype(codes.dtype))
        return super().dequantize(codes, quant | {"zero_point": stored})


@plant("quantization", types=QUANTIZED)
class OrderOfCodes(PlainEltwise):
    """Compares codes instead of real values."""

    def dequantize(self, codes: Array, quant: Spec) -> Array:
        compares = self.operation.startswith(("less", "greater"))
        return codes.astype(np.float32) if compares else super().dequantize(codes, quant)


@plant("quantization", types=QUANTIZED)
class RequantizationTruncates(PlainEltwise):
    """Shifts the accumulator down without adding a half."""

    def whole(self, values: Array) -> Array:
        return super().whole(np.floor(values) if self.quantized else values)


@plant("quantization", types=QUANTIZED)
class RequantizationWraps(PlainEltwise):
    """Casts the output code without saturating it."""

    def quantize(self, values: Array, quant: Spec, dtype: str) -> Array:
        return super().quantize(values, quant, "int32").astype(dtype)


@plant("quantization", types=QUANTIZED)
class TwelveBitMultiplier(PlainEltwise):
    """Keeps 12 bits of each input's scale."""

    def dequantize(self, codes: Array, quant: Spec) -> Array:
        fraction, exponent = math.frexp(quant["scale"])
        return super().dequantize(codes, quant | {"scale": math.ldexp(round(fraction * 4096), exponent - 12)})


@plant("quantization", types=QUANTIZED)
class InputsRequantizedFirst(PlainEltwise):
    """Rounds each input of a sum to the output's scale before adding, and so rounds twice."""

    def dequantize(self, codes: Array, quant: Spec) -> Array:
        real = super().dequantize(codes, quant)
        if self.operation != "sum" or "output_quant" not in self.spec:
            return real
        scale = self.spec["output_quant"]["scale"]
        return np.asarray(np.rint(real / scale) * scale)


@plant("quantization", types=QUANTIZED)
class ActivationOnCodes(PlainEltwise):
    """Applies relu to the output code, ignoring the zero point."""

    def activate(self, values: Array) -> Array:
        if "output_quant" in self.spec and self.spec.get("activation") == "relu":
            quant = self.spec["output_quant"]
            return np.asarray(np.maximum(values, -quant["zero_point"] * quant["scale"]))
        return super().activate(values)


@plant("quantization", types=("qint16",))
class ShortTypesAssumedSymmetric(PlainEltwise):
    """Ignores the zero points of int16 tensors."""

    def dequantize(self, codes: Array, quant: Spec) -> Array:
        return super().dequantize(codes, quant | {"zero_point": 0} if codes.dtype == np.int16 else quant)

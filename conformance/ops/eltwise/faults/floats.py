"""Faults in float arithmetic: precision, special values, coefficients and activations."""

import ml_dtypes
import numpy as np

from conformance.api import Spec
from conformance.core.op.slices import FLOATS, INTEGERS, QUANTIZED
from conformance.core.tensors import Array, numpy_dtype
from conformance.ops.common.planting import Planter
from conformance.ops.eltwise.faults.plain import PlainEltwise

plant = Planter("eltwise")


def _cut(values: Array, bits: int) -> Array:
    """float32 values with their lowest bits cleared."""
    return (values.astype(np.float32).view(np.uint32) >> bits << bits).view(np.float32)


def _largest(dtype: str) -> float:
    return float(ml_dtypes.finfo(numpy_dtype(dtype)).max)


class _OneFormula(PlainEltwise):
    """Replaces the formula of one operation on floats."""

    replaced: str

    def formula(self, a: Array, b: Array) -> Array:
        raise NotImplementedError

    def step(self, a: Array, b: Array) -> Array:
        if self.operation == self.replaced and not self.integral:
            return self.formula(a, b)
        return super().step(a, b)


@plant("narrowing", types=())
class DoubleComputedInSingle(PlainEltwise):
    """Computes float64 in float32."""

    def rounded(self, values: Array) -> Array:
        return super().rounded(values).astype(np.float32)


@plant("narrowing", types=())
class ScalarConstantAsFloat(PlainEltwise):
    """Stores a scalar constant as a float32 attribute."""

    def decode(self, values: Array, position: int) -> Array:
        tensor = self.spec["inputs"][position]
        if tensor.get("constant") and not tensor["shape"]:
            values = values.astype(np.float32).astype(values.dtype)
        return super().decode(values, position)


@plant("precision", types=("float32",))
class TensorCoreProduct(_OneFormula):
    """Multiplies in TF32, which keeps 10 bits of each operand's fraction."""

    replaced = "prod"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray(_cut(a, 13) * _cut(b, 13) if self.dtype == "float32" else a * b)


@plant("precision", types=("float32",))
class ApproximateReciprocal(_OneFormula):
    """Divides by a reciprocal estimate that is good to 20 bits."""

    replaced = "div"

    def formula(self, a: Array, b: Array) -> Array:
        ordinary = (np.abs(b) > 1e-30) & (np.abs(b) < 1e30) & (self.dtype == "float32")
        return np.where(ordinary, a * _cut(1 / b, 4), a / b)


@plant("precision", types=FLOATS)
class SquaredDiffExpanded(_OneFormula):
    """Expands the square, which cancels when the operands are close."""

    replaced = "squared_diff"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray(a * a - 2 * a * b + b * b)


@plant("precision", types=FLOATS)
class RemainderByQuotient(_OneFormula):
    """Takes fmod as a - b * trunc(a / b), which fails for large quotients."""

    replaced = "fmod"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray(a - b.astype(np.float64) * np.trunc(a / b))


@plant("precision", types=(*INTEGERS, "float32"))
class WeightsInHalf(PlainEltwise):
    """Stores the coefficients as float16."""

    def weigh(self, operand: Array, weight: float) -> Array:
        return super().weigh(operand, float(np.float16(weight)))


@plant("rounding", types=("bfloat16",))
class BrainFloatTruncated(PlainEltwise):
    """Makes bfloat16 by dropping the low half of a float32."""

    def rounded(self, values: Array) -> Array:
        return _cut(values, 16) if self.dtype == "bfloat16" else super().rounded(values)


@plant("rounding", types=FLOATS)
class FloorDivTruncates(_OneFormula):
    """Rounds a float quotient toward zero instead of down."""

    replaced = "floor_div"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray(np.trunc(a / b))


@plant("narrowing", types=("bfloat16", "float32"))
class QuotientThroughInt(_OneFormula):
    """Rounds a quotient by converting it to int32 and back."""

    replaced = "round_div"

    def formula(self, a: Array, b: Array) -> Array:
        quotient = np.rint(a / b)
        return np.where(np.isfinite(quotient), quotient.clip(-(2.0**31), 2.0**31), quotient)


@plant("special values", types=FLOATS)
class MinKeepsFirstOnNan(_OneFormula):
    """Takes min as b < a ? b : a, which loses a NaN on the right."""

    replaced = "min"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray(np.fmin(a, b) if self.spec["nan"] == "ignore" else np.where(b < a, b, a))


@plant("special values", types=FLOATS)
class NanRuleIgnored(PlainEltwise):
    """Propagates NaN even when told to ignore it."""

    def read(self, spec: Spec) -> Spec:
        return spec | {"nan": "propagate"}


@plant("special values", types=FLOATS)
class MaxStartsFromLowest(PlainEltwise):
    """Starts a maximum from the lowest finite value, not from minus infinity."""

    def step(self, a: Array, b: Array) -> Array:
        result = super().step(a, b)
        if self.operation == "max" and self.dtype in FLOATS:
            return np.asarray(np.maximum(result, -_largest(self.dtype)))
        return result


@plant("special values", types=FLOATS)
class LessEqualAsNotGreater(_OneFormula):
    """Negates a > b, which is true for NaN."""

    replaced = "less_equal"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray(~(a > b))


@plant("special values", types=("bfloat16", "float32"))
class EqualWithinEpsilon(_OneFormula):
    """Calls floats equal when they are within a millionth of each other."""

    replaced = "equal"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray((a == b) | (np.abs(a - b) < 1e-6))


@plant("special values", types=FLOATS)
class PowByLogarithm(_OneFormula):
    """Takes pow as exp(b * log(a)), which has no negative bases."""

    replaced = "pow"

    def formula(self, a: Array, b: Array) -> Array:
        return np.where(a < 0, np.nan, a**b)


@plant("special values", types=FLOATS)
class DivisionByZeroGivesZero(_OneFormula):
    """Guards a float division as if it were an integer one."""

    replaced = "div"

    def formula(self, a: Array, b: Array) -> Array:
        return np.where(b == 0, 0, a / b)


@plant("special values", types=FLOATS)
class ZeroWeightSkipsInput(PlainEltwise):
    """Skips an input whose coefficient is 0, and with it its NaN and infinities."""

    def weigh(self, operand: Array, weight: float) -> Array:
        return super().weigh(operand, weight) if weight else np.zeros_like(operand)


@plant("special values", types=FLOATS)
class ReluCapsInfinity(PlainEltwise):
    """Implements relu as a clamp to the largest finite float."""

    def bounds(self) -> tuple[float, float] | None:
        if self.spec.get("activation") == "relu" and self.dtype in FLOATS:
            return 0, _largest(self.dtype)
        return super().bounds()


@plant("attributes", types=(*QUANTIZED, *FLOATS))
class PreluAsMaximum(_OneFormula):
    """Takes prelu as max(a, a * slope), which holds for slopes up to 1 only."""

    replaced = "prelu"

    def formula(self, a: Array, b: Array) -> Array:
        return np.asarray(np.maximum(a, a * b))


@plant("attributes")
class OnlyTwoWeightsChecked(PlainEltwise):
    """Takes the unweighted path when the first two coefficients are 1."""

    def read(self, spec: Spec) -> Spec:
        return spec | {"coeff": None} if (spec["coeff"] or [])[:2] == [1, 1] else spec


@plant("attributes")
class UpperBoundDropped(PlainEltwise):
    """Fuses relu6 as relu."""

    def read(self, spec: Spec) -> Spec:
        return spec | {"activation": "relu"} if spec.get("activation") == "relu6" else spec


@plant("attributes", types=(*QUANTIZED, *FLOATS))
class ActivationAfterEachStep(PlainEltwise):
    """Runs a sum of several inputs as binary nodes, each with the fused activation."""

    def step(self, a: Array, b: Array) -> Array:
        result = super().step(a, b)
        return result if self.integral else self.activate(result)


@plant("attributes")
class MeanOfMeans(PlainEltwise):
    """Folds a mean pairwise, so later inputs weigh more."""

    def combine(self, operands: list[Array], present: list[Array | None]) -> Array:
        while self.operation == "mean" and len(operands) > 2:
            operands = [self.average(operands[0] + operands[1], np.array([2])), *operands[2:]]
            present, self.weights = present[1:], self.weights[1:]
        return super().combine(operands, present)

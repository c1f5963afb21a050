"""Correct code passes in any order of arithmetic; with a declared precision, wrong code still fails."""

import math
from functools import reduce
from itertools import permutations

import ml_dtypes
import numpy as np
import pytest

from conformance.core.tensors import FLOATS, numpy_dtype
from conformance.reference.accepted import Precision
from tests.eltwise.making import filled_trial, passes

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
each_fill = pytest.mark.parametrize("fill", ["random", "wide", "special", "speckled"])
each_float = pytest.mark.parametrize("dtype", FLOATS)


def assert_passes(trial, outputs, **options):
    for output in outputs:
        judgement = trial.judge(output.astype(numpy_dtype(trial.case.result_dtype)), **options)
        assert judgement.violation is None, judgement.message
        assert judgement.judged > output.size / 4


def fma(a, b, c):
    """float64 holds the product of two float32 exactly."""
    return (a.astype(np.float64) * np.float64(b) + c).astype(np.float32)


def flush(values):
    return np.where(np.abs(values) < np.finfo(values.dtype).smallest_normal, values * 0, values)


def native_and_widened(trial):
    """Half types are computed in either."""
    yield trial.inputs
    if trial.inputs[0].dtype.itemsize == 2:
        yield [array.astype(np.float32) for array in trial.inputs]


@each_float
@each_fill
@pytest.mark.parametrize("coeff", [None, [0.3, -1.7, 1, 2.9]])
def test_sums_in_any_order(dtype, fill, coeff):
    trial = filled_trial("sum", 4, dtype=dtype, fill=fill, coeff=coeff)
    for arrays in native_and_widened(trial):
        terms = [
            array * array.dtype.type(weight) for array, weight in zip(arrays, coeff or [1] * 4, strict=True)
        ]
        assert_passes(trial, [reduce(np.add, order) for order in permutations(terms)])
        assert_passes(trial, [(terms[0] + terms[1]) + (terms[2] + terms[3])])


@each_fill
@pytest.mark.parametrize("coeff", [[0.3, -1.7], [1, 0.1], [1, -1], [1e-3, 7.7, -0.6]])
def test_weighted_sums_with_fma(fill, coeff):
    trial = filled_trial("sum", len(coeff), fill=fill, coeff=coeff)
    for order in permutations(zip(trial.inputs, np.float32(coeff), strict=True)):
        assert_passes(trial, [reduce(lambda total, term: fma(*term, total), order, np.float32(0))])


@each_float
@each_fill
@pytest.mark.parametrize("count", [2, 3, 7])
def test_means_divided_first_or_last(dtype, fill, count):
    trial = filled_trial("mean", count, dtype=dtype, fill=fill)
    for arrays in native_and_widened(trial):
        total, length = reduce(np.add, arrays), arrays[0].dtype.type(count)
        share = arrays[0].dtype.type(1 / count)
        assert_passes(
            trial, [total / length, total * share, reduce(np.add, [each * share for each in arrays])]
        )


@each_float
@pytest.mark.parametrize("fill", ["divisor", "wide"])
def test_division_by_a_reciprocal(dtype, fill):
    for operation, whole in (("div", np.positive), ("floor_div", np.floor), ("round_div", np.rint)):
        trial = filled_trial(operation, dtype=dtype, fill=fill)
        for a, b in native_and_widened(trial):
            assert_passes(trial, [whole(a / b), whole(a * np.reciprocal(b))])


@each_float
def test_floor_division_through_the_remainder_where_the_type_runs_out_of_fractions(dtype):
    reach = 2.0 ** ml_dtypes.finfo(numpy_dtype(dtype)).nmant
    trial = filled_trial("floor_div", dtype=dtype, inputs=[{"range": [-reach, reach]}, {"fill": "divisor"}])
    a, b = trial.inputs
    rest, one = np.fmod(a, b), a.dtype.type(1)
    quotient = (a - rest) / b - one * ((rest != 0) & ((rest < 0) != (b < 0)))
    assert_passes(trial, [np.floor(quotient) + one * (quotient - np.floor(quotient) > 0.5)])


@each_float
def test_products_and_quotients_of_three_regrouped(dtype):
    trial = filled_trial("prod", 3, dtype=dtype, fill="divisor")
    assert_passes(trial, [reduce(np.multiply, order) for order in permutations(trial.inputs)])
    trial = filled_trial("div", 3, dtype=dtype, fill="divisor")
    a, b, c = trial.inputs
    assert_passes(trial, [a / b / c, a / (b * c), a * np.reciprocal(b) * np.reciprocal(c)])


NUMPY = {
    "sum": np.add,
    "sub": np.subtract,
    "prod": np.multiply,
    "div": np.divide,
    "min": np.minimum,
    "pow": np.power,
    "mod": np.mod,
    "fmod": np.fmod,
    "floor_div": np.floor_divide,
    "squared_diff": lambda a, b: np.square(a - b),
    "prelu": lambda a, b: np.where(a > 0, a, a * b),
    "less": np.less,
}


@each_fill
@pytest.mark.parametrize("dtype", ["float64", "float32", "float16"])
def test_numpy_with_and_without_subnormals(dtype, fill):
    for operation, step in NUMPY.items():
        trial = filled_trial(operation, dtype=dtype, fill=fill)
        flushed = step(*map(flush, trial.inputs))
        assert_passes(trial, [step(*trial.inputs), flushed if flushed.dtype == bool else flush(flushed)])


def quantized_trial(operation, dtype, seed):
    rng, limits = np.random.default_rng(seed), np.iinfo(dtype)
    scales = rng.uniform(1, 8, 3) / 2**limits.bits * [1, 1, 3]
    zero_points = rng.integers(limits.min, limits.max, 3).tolist()
    quants = [{"scale": scale, "zero_point": zero} for scale, zero in zip(scales, zero_points, strict=True)]
    inputs = [{"quant": quant} for quant in quants[:2]]
    trial = filled_trial(operation, dtype=dtype, inputs=inputs, output_quant=quants[2], seed=seed)
    counts = [array.astype(np.int64) - zero for array, zero in zip(trial.inputs, zero_points, strict=False)]
    return trial, counts, scales, lambda steps: (steps + zero_points[2]).clip(limits.min, limits.max)


def fixed_point(operation, counts, scales, bits, half=0.5):
    """Integer multipliers with this many fractional bits, one wide accumulator, one shift."""
    if operation == "prod":
        total = counts[0] * counts[1] * round(scales[0] * scales[1] / scales[2] * 2**bits)
    else:
        a, b = (
            count * round(scale / scales[2] * 2**bits) for count, scale in zip(counts, scales, strict=False)
        )
        total = {"sum": a + b, "sub": a - b, "max": np.maximum(a, b)}[operation]
    return (total + int(half * 2**bits)) >> bits


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int16"])
@pytest.mark.parametrize("operation", ["sum", "sub", "prod", "max"])
def test_honest_quantized_code(operation, dtype):
    step = {**NUMPY, "max": np.maximum}[operation]
    for seed in range(20):
        trial, counts, scales, coded = quantized_trial(operation, dtype, seed)
        single = scales.astype(np.float32)
        real = step(*(count.astype(np.float32) * scale for count, scale in zip(counts, single, strict=False)))
        # A 31-bit significand, as integer-only runtimes keep.
        multiplier = scales[0] * scales[1] / scales[2] if operation == "prod" else max(scales[:2]) / scales[2]
        bits = 30 - math.frexp(multiplier)[1]
        steps = [np.rint(real / single[2]), np.floor(real * (1 / single[2]) + 0.5)]
        assert_passes(trial, map(coded, [*steps, fixed_point(operation, counts, scales, bits)]))


def test_quantized_sum_with_the_zero_points_folded_into_a_bias():
    for seed in range(20):
        trial, _, scales, _ = quantized_trial("sum", "uint8", seed)
        zeros = np.float32([tensor["quant"]["zero_point"] for tensor in trial.spec["inputs"]])
        ratios = np.float32(scales[:2]) / np.float32(scales[2])
        bias = (
            np.float32(trial.spec["output_quant"]["zero_point"]) - zeros[0] * ratios[0] - zeros[1] * ratios[1]
        )
        code = fma(trial.inputs[1], ratios[1], fma(trial.inputs[0], ratios[0], bias))
        assert_passes(trial, [np.rint(code).clip(0, 255)])


@pytest.mark.parametrize(
    ("bits", "half", "precision"),
    [(8, 0.5, Precision(weight_bits=8)), (30, 0, Precision(output_rounding="floor"))],
)
def test_declared_fixed_point(bits, half, precision):
    trial, counts, scales, coded = quantized_trial("sum", "uint8", 1)
    steps = fixed_point("sum", counts, scales, bits, half)
    assert not passes(trial, coded(steps).astype(np.uint8))
    assert passes(trial, coded(steps).astype(np.uint8), precision=precision)
    assert not passes(trial, coded(steps + 2).astype(np.uint8), precision=precision)


def test_declared_truncation_toward_zero():
    trial = filled_trial("sum", range=[-50, 50], output_dtype="int8")
    total, precision = np.add(*trial.inputs), Precision(output_rounding="toward_zero")
    assert not passes(trial, total.astype(np.int8))
    assert passes(trial, total.astype(np.int8), precision=precision)
    assert not passes(trial, np.floor(total).astype(np.int8), precision=precision)


def test_declared_weight_bits_widen_only_weights_that_need_more():
    precision = Precision(weight_bits=8)
    trial = filled_trial("sum", coeff=[0.3, 0.5])
    a, b = trial.inputs
    assert not passes(trial, a * (77 / 256) + b * 0.5)
    assert passes(trial, a * (77 / 256) + b * 0.5, precision=precision)
    assert not passes(trial, a * 0.3 + b * (129 / 256), precision=precision)


@pytest.mark.parametrize("intermediate", ["float16", "bfloat16"])
@pytest.mark.parametrize("operation", ["sum", "prod", "div", "min", "squared_diff"])
def test_declared_intermediate_type(operation, intermediate):
    trial, narrow = filled_trial(operation, fill="divisor"), numpy_dtype(intermediate)
    precision = Precision(intermediate=intermediate)
    in_narrow = NUMPY[operation](*(array.astype(narrow) for array in trial.inputs)).astype(np.float32)
    in_full = NUMPY[operation](*trial.inputs)
    assert not passes(trial, in_narrow)
    assert_passes(trial, [in_narrow, in_full, in_full.astype(narrow)], precision=precision)
    assert not passes(trial, in_narrow * np.float32(1.05), precision=precision)

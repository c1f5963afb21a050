"""A half type's ranges span several values, so its mean error is judged too."""

from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.reference.formats import HALF_TYPES
from tests.cases import seeded
from tests.eltwise.making import filled_trial
from tests.halves import truncated

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("dtype", HALF_TYPES)
@pytest.mark.parametrize(
    ("operation", "count"),
    [("div", 2), ("pow", 2), ("sum", 4), ("mean", 2), ("prod", 3), ("squared_diff", 2)],
)
def test_truncation_and_a_small_gain_fail(dtype, operation, count):
    trial = filled_trial(operation, count, dtype=dtype, range=[0.1, 3])
    accepted = trial.expectation().at()
    assert trial.judge(accepted.nominal()).verdict == "pass"
    assert trial.judge(truncated(accepted.exact, accepted.dtype)).verdict == "fail"
    assert trial.judge((accepted.exact * 1.008).astype(accepted.dtype)).verdict == "fail"


def in_the_half_type(operation, arrays, coeff):
    half = arrays[0].dtype.type
    if operation == "sum":
        terms = [array * half(weight) for array, weight in zip(arrays, coeff, strict=True)]
        return [reduce(np.add, terms), reduce(np.add, terms[::-1])]
    if operation == "mean":
        total, share = reduce(np.add, arrays), half(1 / len(arrays))
        return [total / half(len(arrays)), total * share, reduce(np.add, [x * share for x in arrays])]
    if operation == "div":
        return [reduce(np.divide, arrays), reduce(np.multiply, [arrays[0], *map(np.reciprocal, arrays[1:])])]
    if operation == "prod":
        return [reduce(np.multiply, arrays), reduce(np.multiply, arrays[::-1])]
    return [np.square(arrays[0] - arrays[1])]


OPERAND = st.fixed_dictionaries(
    {
        "shape": st.sampled_from([[4096], [4096], [4096], [1]]),
        "range": st.sampled_from([[-1, 1], [0.5, 4], [0.5, 4], [1, 1.2], [0.01, 0.02], [10, 14]]),
        "fill": st.sampled_from(["random", "random", "random", "ramp", "flat"]),
    }
)


@seeded(600)
@given(
    dtype=st.sampled_from(HALF_TYPES),
    operation=st.sampled_from(["sum", "mean", "div", "prod", "squared_diff"]),
    operands=st.lists(OPERAND, min_size=2, max_size=3),
    weights=st.lists(st.sampled_from([1, 1, -1, 0.1, 0.3, 0.5, 1.7]), min_size=3, max_size=3),
    seed=st.integers(0, 99),
)
def test_arithmetic_in_the_half_type_never_fails(dtype, operation, operands, weights, seed):
    operands = operands[:2] if operation == "squared_diff" else operands
    coeff = weights[: len(operands)] if operation == "sum" else None
    trial = filled_trial(operation, dtype=dtype, inputs=operands, coeff=coeff, seed=seed)
    for output in in_the_half_type(operation, trial.inputs, coeff):
        judgement = trial.judge(output)
        assert judgement.violation is None, judgement.message

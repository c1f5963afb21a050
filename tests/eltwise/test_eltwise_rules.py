"""Special values, conversions and undefined elements: what passes, what does not, and what is refused."""

from math import inf, nan

import numpy as np
import pytest

from tests.cases import new_case
from tests.eltwise.making import passes, trial_of

SUBNORMAL = 2.0**-130
LARGEST = float(np.finfo(np.float32).max)


@pytest.mark.parametrize(
    ("operation", "operands", "keys", "right", "wrong"),
    [
        ("sum", [inf, -inf], {}, [nan], [0, inf]),
        ("sum", [LARGEST, LARGEST], {}, [inf], [LARGEST, nan]),
        ("sum", [1, inf, 2], {}, [inf], [LARGEST, nan]),
        ("sum", [LARGEST, LARGEST, nan], {}, [nan], [inf]),
        ("sum", [nan, 1], {"coeff": [0, 1]}, [nan], [1]),
        ("sum", [1, 2.0**-24], {}, [1], [1 + 2.0**-23]),
        ("sub", [1, 1], {}, [0.0, -0.0], [2.0**-149]),
        ("prod", [2.0**-65, 2.0**-65], {}, [SUBNORMAL, 0], [SUBNORMAL / 2]),
        ("prod", [SUBNORMAL, 2.0**100], {}, [2.0**-30, 0], [2.0**-31]),
        ("div", [1, -0.0], {}, [-inf], [inf, -LARGEST]),
        ("min", [nan, 1], {}, [nan], [1]),
        ("max", [1, nan], {"nan": "ignore"}, [1], [nan]),
        ("max", [nan, nan], {"nan": "ignore"}, [nan], [-inf]),
        ("pow", [nan, 0], {}, [1], [nan]),
        ("pow", [-inf, 0.5], {}, [inf], [nan]),
        ("pow", [-3, 0.5], {}, [nan], [3**0.5]),
        ("pow", [3, 2], {}, [9 + 16 * 2.0**-20], [9 + 17 * 2.0**-20]),
        ("mod", [-1e-20, 3], {}, [3], [0, -1e-20]),
        ("mod", [-1, inf], {}, [inf], [-1]),
        ("mod", [SUBNORMAL, -3], {}, [-3, 0, SUBNORMAL], [2.0**-126, 3]),
        ("min", [SUBNORMAL, -1], {}, [-1], [0, SUBNORMAL]),
        ("fmod", [-1, inf], {}, [-1], [inf, nan]),
        ("floor_div", [0, -3], {}, [0], [-1]),
        ("floor_div", [1e-30, 1e30], {}, [0], [-1, 1]),
        ("floor_div", [-1e-30, 1e30], {}, [-1, 0], [-2, 1]),
        ("floor_div", [-1, inf], {}, [-1, 0], [nan]),
        ("floor_div", [inf, 2], {}, [inf, nan], [LARGEST]),
        ("prelu", [2, nan], {}, [2], [nan]),
        ("prelu", [0, inf], {}, [0, nan], [inf]),
        ("less", [0, SUBNORMAL], {}, [True, False], []),
        ("less", [0, 2.0**-126], {}, [True], [False]),
        ("logical_and", [nan, -2], {}, [True], [False]),
        ("sum", [inf, 1], {"activation": "relu6"}, [6], [inf]),
        ("sum", [1, 1], {"activation": "clamp", "clamp": [0, 0.1]}, [0.1], [0.10000001]),
        ("sum", [1, 1.5], {"output_dtype": "int8"}, [2, 3], [1, 4]),
        ("sum", [1, 1.75], {"output_dtype": "int8"}, [3], [2]),
        ("sum", [inf, 1], {"output_dtype": "int64", "overflow": "saturate"}, [2**63 - 1], [2**63 - 2]),
        ("sum", [1, 2.0**-30], {"output_dtype": "float64"}, [1], [1 + 2.0**-30]),
    ],
)
def test_float32(operation, operands, keys, right, wrong):
    trial = trial_of(operation, [np.float32([value]) for value in operands], **keys)
    passing = [passes(trial, np.array([value], trial.case.result_dtype)) for value in right + wrong]
    assert passing == [True] * len(right) + [False] * len(wrong)


@pytest.mark.parametrize(
    ("operation", "operands", "keys"),
    [
        ("sum", [nan, 1], {"activation": "relu"}),
        ("sum", [nan, 1], {"output_dtype": "uint8", "overflow": "saturate"}),
        ("sum", [200, 100], {"output_dtype": "uint8"}),
        ("sum", [LARGEST, LARGEST, -LARGEST], {}),
        ("prod", [1e30, 1e30, 1e-30], {}),
        ("div", [1e-30, 1e30, 1e-30], {}),
    ],
)
def test_only_the_undefined_element_is_left_out(operation, operands, keys):
    trial = trial_of(operation, [np.float32([value, 2]) for value in operands], **keys)
    assert trial.expectation().at().judged.tolist() == [False, True]


def test_a_half_result_may_reach_a_wider_output_unrounded():
    trial = trial_of("sum", [np.float16([1]), np.float16([2.0**-12])], output_dtype="float32")
    assert [passes(trial, np.float32([1 + rest])) for rest in (0, 2.0**-12, 2.0**-13)] == [True, True, False]


def test_a_wider_input_may_reach_a_half_operation_unrounded():
    trial = trial_of("sub", [np.float32([1 + 2.0**-12]), np.float16([1])], dtype="float16")
    assert [passes(trial, np.float16([rest])) for rest in (0, 2.0**-12, 2.0**-13)] == [True, True, False]


def test_a_quantized_comparison_is_a_tie_only_where_rounding_can_decide_it():
    def ties(scales):
        quants = [{"scale": scale} for scale in scales]
        trial = trial_of("equal", [np.uint8([4, 0, 12]), np.uint8([2, 0, 4])], quants)
        return [
            passes(trial, np.array(answer))
            for answer in np.eye(3, dtype=bool) ^ trial.expectation().at().exact
        ]

    assert ties([0.1, 0.2]) == [False, False, False]
    assert ties([0.1, 0.3]) == [False, False, True]


QUANT = {"dtype": "uint8", "quant": {"scale": 1}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"inputs": [{"shape": [2, 3]}, {"shape": [2]}]}, r"\[2, 3\] and \[2\] do not broadcast"),
        ({"operation": "sub", "inputs": [{}] * 3}, "takes two"),
        ({"channels": "input_0", "shape": [4]}, "rank 2"),
        ({"channels": "input_0", "inputs": [{}, {"shape": [2, 4]}]}, "at most 3 channels"),
        ({"channels": "input_0", "inputs": [{}, {"shape": [3, 2]}]}, "do not broadcast"),
        ({"channels": "max_input_channels", "operation": "prod"}, "sum only"),
        ({"channels": "input_0", "operation": "less"}, "cannot skip"),
        ({"coeff": [1]}, "one weight for each"),
        ({"coeff": [0.5, 1], "dtype": "int32"}, "fractional weights"),
        ({"coeff": [1e10, 1], "dtype": "int64"}, "at most"),
        ({"operation": "shift_left"}, "needs integers"),
        ({"dtype": "bool"}, "needs numbers"),
        ({"output_dtype": "bool"}, "does not give bool"),
        ({"dtype": "int8", "inputs": [{}, {"dtype": "uint8"}]}, "cannot hold every uint8"),
        ({"dtype": "int64", "inputs": [{}, {"dtype": "float16"}]}, "cannot hold every float16"),
        ({**QUANT, "operation": "mod"}, "no quantized form"),
        ({**QUANT, "output_dtype": "int32"}, "or a float"),
        ({"activation": "clamp", "clamp": [1, 0]}, "low, high"),
        ({"activation": "clamp", "clamp": [0, 0.5], "dtype": "int8"}, "whole bounds"),
        ({"activation": "relu", "operation": "less"}, "bool result"),
        ({"inputs": [{"shape": [2**20, 1]}, {"shape": [2**20]}]}, "the limit is"),
    ],
)
def test_a_case_with_no_meaning_is_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        new_case("eltwise", **{"operation": "sum", "shape": [2, 3], **keys})


def test_idle_keys_reach_a_backend_at_their_defaults():
    keys = {"coeff": [2, 3], "overflow": "saturate", "nan": "ignore", "clamp": [0, 1]}
    idle, plain = (
        new_case("eltwise", operation="max", dtype="int8", shape=[2], **given) for given in (keys, {})
    )
    assert idle.to_dict() == plain.to_dict()

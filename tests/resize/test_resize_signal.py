"""Ranges stay in proportion to the signal or give no pass, and the mean error finds what they hide."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from conformance.core.schema.case import Tolerance
from conformance.reference.accepted import FULL_PRECISION, Precision
from conformance.reference.formats import HALF_TYPES
from conformance.run.power.catches import run_in_process
from tests.cases import seeded
from tests.command_line import ROOT
from tests.halves import truncated
from tests.resize import correct_backends as backends
from tests.resize.resize_cases import row, trial
from tests.resize.test_resize_fairness import DECLARED, failures

SMOOTH = {"antialias": True, "range": [0, 1]}
LONG_WINDOWS = {
    "bfloat16 thumbnail": {"mode": "linear", "dtype": "bfloat16", "size": [20, 20], **SMOOTH},
    "bfloat16 lanczos": {"mode": "lanczos", "lobes": 5, "dtype": "bfloat16", "size": [60, 60], **SMOOTH},
    "float16 pooling": {"mode": "adaptive", "dtype": "float16", "size": [5, 5], **SMOOTH},
    "float32 global mean": {"mode": "area", "shape": [1, 8, 400, 600], "size": [1, 1]},
    "float32 mean of a row": {"mode": "adaptive", "shape": [1, 8, 200_000], "size": [1]},
}


def verdicts(each, *changes, precision=FULL_PRECISION):
    """Of the right output after each change."""
    right = each.expectation().at().nominal()
    return [each.judge(change(right).astype(right.dtype), precision).verdict for change in changes]


def mean_of(values):
    return np.full(values.shape, values.astype(np.float64).mean())


@pytest.mark.parametrize("name", LONG_WINDOWS)
def test_a_long_window_tells_the_answer_from_zeros_and_from_the_mean(name):
    each = trial(**{"shape": [1, 2, 160, 160]} | LONG_WINDOWS[name])
    assert verdicts(each, np.copy, np.zeros_like, mean_of) == ["pass", "fail", "fail"]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(
    "keys", [{}, {"fill": "flat", "range": [0, 0.1]}, {"fill": "ramp", "range": [-1, 1]}, {"range": [0, 1]}]
)
def test_one_running_float32_sum_of_a_whole_image_is_not_failed(keys, order):
    each = trial(mode="area", shape=[1, 1, 500, 700], size=[1, 1], **keys)
    values = each.inputs[0].ravel(order)
    assert each.judge(np.cumsum(values)[-1:].reshape(1, 1, 1, 1) / np.float32(values.size)).violation is None


def test_eight_bit_weights_on_a_long_window_fail_zeros_and_prove_nothing_else():
    each = trial(mode="lanczos", antialias=True, dtype="uint8", shape=[1, 1, 720, 1280], size=[32, 48])
    assert verdicts(each, np.copy, np.zeros_like) == ["pass", "fail"]
    coarse = verdicts(each, np.copy, mean_of, np.zeros_like, precision=Precision(weight_bits=8))
    assert coarse == ["inconclusive", "inconclusive", "fail"]


def test_a_tolerance_that_lets_zeros_through_gives_no_pass():
    each = row([0, 1], mode="linear", size=[3])
    judgement = each.judge(each.expectation().at().nominal(), tolerance=Tolerance(atol=1))
    assert judgement.verdict == "inconclusive"
    assert "all zeros" in judgement.message


def test_an_answer_that_is_flat_or_cancels_is_conclusive():
    for keys in ({"fill": "flat"}, {"fill": "checker"}, {"fill": "checker", "dtype": "uint8"}):
        assert verdicts(trial(mode="area", shape=[1, 2, 60, 60], size=[10, 10], **keys), np.copy) == ["pass"]


def test_few_judged_elements_give_no_pass():
    each = row([0, 40], mode="linear", border="undefined", size=[2])
    assert verdicts(each, np.copy) == ["pass"]
    each = trial(mode="cubic", border="undefined", shape=[1, 1, 5, 5], size=[20, 20])
    judgement = each.judge(each.expectation().at().nominal())
    assert (judgement.verdict, judgement.message) == (
        "inconclusive",
        "only 64 of 400 elements could be judged",
    )


@pytest.mark.parametrize(("mode", "top"), [("linear", 60_000), ("area", 60_000), ("cubic", 30_000)])
def test_large_float16_values_are_judged(mode, top):
    each = trial(mode=mode, dtype="float16", range=[0, top], shape=[1, 1, 50, 50], size=[37, 41])
    assert each.judge(each.expectation().at().nominal()).judged == 37 * 41
    assert verdicts(each, np.copy, lambda right: np.where(right > 16_400, np.nan, right)) == ["pass", "fail"]


@pytest.mark.parametrize("dtype", HALF_TYPES)
@pytest.mark.parametrize("bounds", [[0, 1], [-1, 1]])
@pytest.mark.parametrize(
    ("mode", "size"), [("linear", [96, 96]), ("linear", [41, 83]), ("cubic", [73, 79]), ("area", [24, 24])]
)
def test_a_half_type_may_neither_truncate_nor_gain(dtype, bounds, mode, size):
    each = trial(mode=mode, dtype=dtype, range=bounds, shape=[1, 3, 48, 48], size=size)
    accepted = each.expectation().at()
    assert each.judge(accepted.nominal()).verdict == "pass"
    assert each.judge(truncated(accepted.exact, accepted.dtype)).violation == "truncation"
    for gain in (1.008, 0.992):
        assert each.judge((accepted.exact * gain).astype(accepted.dtype)).verdict == "fail"


@pytest.mark.parametrize("bits", [4, 6, 8])
@pytest.mark.parametrize("size", [[96, 96], [41, 83], [36, 36]])
def test_coarse_weights_do_not_excuse_an_offset(bits, size):
    each = trial(mode="linear", dtype="uint8", range=[1, 254], shape=[1, 3, 48, 48], size=size)
    changes = np.copy, lambda right: right + 1, lambda right: right - 1
    assert verdicts(each, *changes, precision=Precision(weight_bits=bits)) == ["pass", "fail", "fail"]


@pytest.mark.parametrize("top", [1, 2, 3])
@pytest.mark.parametrize(("mode", "method"), [("linear", "BILINEAR"), ("box", "BOX")])
@pytest.mark.parametrize("side", [240, 60, 40, 12])
def test_rounding_each_pass_of_a_mask_is_no_bias(top, mode, method, side):
    keys = {"antialias": True, "border": "exclude", "dtype": "uint8", "range": [0, top]}
    each = trial(mode=mode, shape=[1, 8, 120, 120], size=[side, side], **keys)
    planes = [
        Image.fromarray(plane).resize((side, side), Image.Resampling[method]) for plane in each.inputs[0][0]
    ]
    assert each.judge(np.array([planes])).violation is None
    assert each.judge(run_in_process(backends.FixedPoint, each)).violation is None


@seeded(150)
@given(
    dtype=st.sampled_from(["float16", "bfloat16", "uint8", "int8"]),
    mode=st.sampled_from(["linear", "linear", "cubic", "area", "gaussian"]),
    ratio=st.sampled_from([0.75, 1.5, 2, 3, 5, 1.37, 1 / 2, 1 / 3, 1 / 6]),
    fill=st.sampled_from(["random", "random", "extremes", "checker", "ramp"]),
    bounds=st.sampled_from([None, [0, 1], [0, 3], [100, 120]]),
    antialias=st.booleans(),
    declared=st.sampled_from(list(DECLARED)),
)
def test_correct_code_keeps_the_mean_error_of_large_outputs(
    dtype, mode, ratio, fill, bounds, antialias, declared
):
    shape = [1, 1, round(30 / ratio), round(60 / ratio)]
    keys = {"dtype": dtype, "mode": mode, "fill": fill, "range": bounds, "antialias": antialias}
    each = trial(shape=shape, size=[30, 60], **keys)
    correct = [(backend, FULL_PRECISION) for backend in backends.ROUNDING_ALONG_THE_WAY]
    for backend, precision in (*correct, DECLARED[declared]):
        assert list(failures(backend, [each], precision)) == [], each.spec


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "uint8"])
def test_the_manual_shows_the_real_ranges(dtype):
    (held,) = row([10, 50, 20], mode="linear", size=[5], dtype=dtype).expectation().at().ranges
    shown = re.search(rf"\| {dtype} \| (\S+) to (\S+) \|", (ROOT / "docs/ranges.md").read_text())
    for end, text in zip((held.low, held.high), shown.groups(), strict=True):
        assert round(float(end[0, 0, 1]), len(text.partition(".")[2])) == float(text)


@pytest.mark.parametrize(("declared", "huge"), [("float32", 1e300), ("float16", 1e6)])
def test_a_copy_that_overflows_the_declared_type_keeps_its_sign_and_stays_huge(declared, huge):
    each = row([huge, -huge, 1, 2], dtype="float64", mode="nearest", size=[4])
    outputs = [[huge, -huge], [np.inf, -np.inf], [0, -huge], [huge, huge], [huge, -7]]
    precision = Precision(intermediate=declared)
    found = [each.judge(np.array([[[*pair, 1, 2]]], float), precision).verdict for pair in outputs]
    assert found == ["pass", "pass", "fail", "fail", "fail"]


@pytest.mark.parametrize(
    "keys",
    [
        {"mode": "linear", "dtype": "float16", "fill": "ramp", "shape": [1, 1, 58, 82], "size": [29, 41]},
        {"mode": "cubic", "dtype": "bfloat16", "fill": "wide", "shape": [1, 3, 36, 31], "size": [27, 23]},
    ],
)
def test_arithmetic_in_a_half_type_is_not_failed_where_its_roundings_all_go_one_way(keys):
    for backend in backends.ROUNDING_ALONG_THE_WAY:
        assert list(failures(backend, [trial(seed=354, **keys)])) == []

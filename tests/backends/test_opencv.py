"""cv2.resize and OpenCV's array functions."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.backends.examining import (
    case,
    corpus,
    examiner_of,
    on_opencv_4,
    promised_cases,
    reason,
    stated_calls,
    unexplained,
    verdicts,
)

# These size the tables of remap and warpAffine, or mask the flag's bits.
NOT_METHODS = {"INTER_BITS", "INTER_BITS2", "INTER_MAX", "INTER_TAB_SIZE", "INTER_TAB_SIZE2"}


@pytest.fixture(scope="module")
def opencv():
    with examiner_of("opencv") as examiner:
        yield examiner


def test_every_interpolation_is_reached_by_size_and_by_scale(opencv):
    listing = [sys.executable, "-c", "import cv2; print(*dir(cv2))"]
    names = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
    flags = {name for name in names if name.startswith("INTER_")} - NOT_METHODS
    reached = {(call.route, "fx=" in call.run) for call in stated_calls(opencv.backend, "resize")}
    assert len(flags) >= 7
    assert sorted({(flag, scaled) for flag in flags for scaled in (False, True)} - reached) == []


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    shape=st.lists(st.integers(1, 6), min_size=3, max_size=5),
    size=st.lists(st.integers(1, 9), min_size=1, max_size=2),
    layout=st.sampled_from(["NCHW", "NHWC"]),
)
def test_planes_of_any_rank_and_layout_keep_their_places(opencv, shape, size, layout):
    axes = list(range(2, len(shape)))[-len(size) :]
    keys = {"shape": shape, "axes": axes, "size": size[: len(axes)], "layout": layout}
    assert verdicts(opencv, case("resize", mode="linear", **keys)) == {"INTER_LINEAR": "pass"}


def test_the_exact_variant_is_judged_apart(opencv):
    one = case("resize", mode="linear", dtype="uint8", shape=[1, 3, 4, 5], size=[7, 9])
    assert verdicts(opencv, one) == {"INTER_LINEAR": "pass", "INTER_LINEAR_EXACT": "pass"}


@pytest.mark.parametrize("shape", [[], [1], [4], [4, 1], [2, 3, 200]])
def test_no_shape_is_taken_for_a_scalar_or_for_channels(opencv, shape):
    assert verdicts(opencv, case("eltwise", operation="sub", dtype="float64", shape=shape)) == {
        "cv2.subtract": "pass"
    }


def test_what_opencv_means_otherwise_is_declined(opencv):
    assert "saturate" in reason(opencv, corpus()["uint8-sum-wraps"])
    assert "halves to even" in reason(opencv, corpus()["scale-keeps-length"])
    assert "int64" in reason(opencv, case("eltwise", operation="min", dtype="int64", shape=[5]))


def test_opencv_4_has_no_unknown_fault():
    with examiner_of(on_opencv_4("opencv")) as examiner:
        assert examiner.backend.version.startswith("4.")
        assert unexplained(examiner, [*list(corpus().values())[::11], *promised_cases(examiner)]) == []

"""cv2.resize and OpenCV's array functions."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.backends.examining import examine, promised_cases, reason, stated_calls, unexplained, verdicts
from tests.cases import corpus, new_case
from tests.needs import installed, on_opencv_4

# These size the tables of remap and warpAffine, or mask the flag's bits.
NOT_METHODS = {"INTER_BITS", "INTER_BITS2", "INTER_MAX", "INTER_TAB_SIZE", "INTER_TAB_SIZE2"}


@pytest.fixture(scope="module")
def opencv():
    with installed("opencv") as backend:
        yield backend


def test_every_interpolation_is_reached_by_size_and_by_scale(opencv):
    listing = [sys.executable, "-c", "import cv2; print(*dir(cv2))"]
    names = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
    flags = {name for name in names if name.startswith("INTER_")} - NOT_METHODS
    reached = {(call.route, "fx=" in call.run) for call in stated_calls(opencv, "resize")}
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
    assert verdicts(opencv, new_case("resize", mode="linear", **keys)) == {"INTER_LINEAR": "pass"}


def test_the_exact_variant_is_judged_apart(opencv):
    one = new_case("resize", mode="linear", dtype="uint8", shape=[1, 3, 4, 5], size=[7, 9])
    assert verdicts(opencv, one) == {"INTER_LINEAR": "pass", "INTER_LINEAR_EXACT": "pass"}


@pytest.mark.parametrize("shape", [[], [1], [4], [4, 1], [2, 3, 200]])
def test_no_shape_is_taken_for_a_scalar_or_for_channels(opencv, shape):
    assert verdicts(opencv, new_case("eltwise", operation="sub", dtype="float64", shape=shape)) == {
        "cv2.subtract": "pass"
    }


def test_what_opencv_means_otherwise_is_declined(opencv):
    assert "saturate" in reason(opencv, corpus()["uint8-sum-wraps"])
    assert "halves to even" in reason(opencv, corpus()["scale-keeps-length"])
    assert "int64" in reason(opencv, new_case("eltwise", operation="min", dtype="int64", shape=[5]))


def converting(operation, first, second, **keys):
    inputs = [{"dtype": first}, {"dtype": second, "fill": "divisor"}]
    return new_case("eltwise", operation=operation, shape=[3, 37], inputs=inputs, **keys)


@pytest.fixture(scope="module", params=["5", "4"])
def either_version(request, opencv):
    if request.param == "5":
        yield opencv
    else:
        with installed(on_opencv_4("opencv")) as backend:
            yield backend


@pytest.mark.parametrize(
    ("one", "depth"),
    [
        (converting("sum", "uint8", "uint8", dtype="int16"), "CV_16S"),
        (converting("sub", "uint8", "int8", dtype="int16"), "CV_16S"),
        (converting("prod", "uint8", "uint8", dtype="uint16"), "CV_16U"),
        (converting("sum", "uint16", "int8", dtype="int64", output_dtype="float32"), "CV_32F"),
        (converting("sum", "uint8", "uint8", dtype="int32", coeff=[3, -2]), "CV_32S"),
        (converting("round_div", "int16", "int8", dtype="int32"), "CV_32S"),
        (
            converting("sub", "int16", "int16", dtype="int16", output_dtype="uint8", overflow="saturate"),
            "CV_8U",
        ),
        (converting("prod", "float32", "float32", output_dtype="uint8", overflow="saturate"), "CV_8U"),
        (converting("sum", "float32", "float32", output_dtype="int32"), "CV_32S"),
        (converting("div", "float64", "float64", dtype="float64", output_dtype="float32"), "CV_32F"),
        (converting("mean", "uint8", "float32", output_dtype="int16", overflow="saturate"), "CV_16S"),
        (corpus()["mixed-division/div/float32"], "CV_32F"),
        (
            new_case("eltwise", operation="sum", dtype="int16", shape=[9], inputs=[{"dtype": "uint8"}] * 3),
            "CV_16S",
        ),
    ],
)
def test_other_types_go_through_the_dtype_argument(either_version, one, depth):
    [result] = examine(either_version, one)
    assert result["verdict"] == "pass", result.get("message")
    assert result["call"].endswith(f"dtype=cv2.{depth})")


@pytest.mark.parametrize(
    ("one", "words"),
    [
        (converting("sum", "uint8", "uint8", dtype="uint8", output_dtype="int16"), "an overflow in uint8"),
        (converting("sum", "float32", "float32", output_dtype="float64"), "rounding it to float32"),
        (converting("sum", "float64", "float32"), "rounds float64 operands"),
        (converting("round_div", "int16", "int16", dtype="int16", output_dtype="float32"), "does not round"),
        (
            converting("sum", "float32", "float32", output_dtype="int32", overflow="saturate"),
            "saturate a float",
        ),
        (converting("max", "uint8", "int8", dtype="int16"), "cv2.max has no dtype argument"),
    ],
)
def test_a_conversion_that_dtype_does_not_mean_is_declined(either_version, one, words):
    assert words in reason(either_version, one)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    operation=st.sampled_from(["sum", "sub", "prod", "round_div"]),
    sources=st.tuples(*[st.sampled_from(["uint8", "int8"])] * 2),
    dtype=st.sampled_from(["int16", "int32", "int64"]),
    output_dtype=st.sampled_from(["uint8", "int8", "uint16", "int16", "int32", "float32", "float64"]),
    overflow=st.sampled_from(["wrap", "saturate"]),
)
def test_a_stated_conversion_of_bytes_means_what_the_case_does(either_version, operation, sources, **keys):
    assert set(verdicts(either_version, converting(operation, *sources, **keys)).values()) <= {
        "pass",
        "unsupported",
    }


def test_opencv_4_has_no_unknown_fault():
    with installed(on_opencv_4("opencv")) as backend:
        assert backend.version.startswith("4.")
        assert unexplained(backend, [*list(corpus().values())[::11], *promised_cases(backend)]) == []

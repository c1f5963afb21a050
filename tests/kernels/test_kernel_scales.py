"""Quantized cases whose scales lie many orders of magnitude apart."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conformance import kernels
from conformance.ops import make_case
from tests.kernels.in_process import violation, without_doubles

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
CODES = st.sampled_from(["uint8", "int8", "int16"])
SCALES = st.sampled_from([1e-30, 1e-6, 1e30]) | st.integers(-29, 29).map(lambda power: 0.7 * 10.0**power)
QUANTS = st.fixed_dictionaries({"scale": SCALES, "zero_point": st.sampled_from([0, 3, 100])})


@pytest.fixture(scope="module", params=["with-float64", "without-float64"])
def device(request):
    opened = kernels.open_device()
    return opened if request.param == "with-float64" else without_doubles(opened)


def quantized(op, **keys):
    return make_case({"name": "scales", "op": op, **keys})


@SEEDED
@given(
    dtype=CODES,
    output_dtype=CODES,
    quant=QUANTS,
    output_quant=QUANTS,
    mode=st.sampled_from(["nearest", "linear", "cubic", "area"]),
    size=st.sampled_from([[3, 4], [11, 18]]),
    fill=st.sampled_from(["random", "special"]),
)
def test_a_resize_saturates_to_the_right_end(device, **keys):
    assert violation(device, quantized("resize", shape=[1, 2, 6, 9], **keys)) is None


@SEEDED
@given(
    dtype=CODES,
    output_dtype=CODES,
    quants=st.lists(QUANTS, min_size=3, max_size=3),
    output_quant=QUANTS,
    operation=st.sampled_from(
        ["sum", "sub", "prod", "div", "max", "mean", "pow", "abs_diff", "squared_diff", "prelu"]
    ),
    folded=st.booleans(),
    fill=st.sampled_from(["random", "special"]),
)
def test_an_eltwise_saturates_to_the_right_end(device, quants, folded, **keys):
    count = 3 if folded and keys["operation"] in ("sum", "prod", "div", "max", "mean") else 2
    one = quantized("eltwise", shape=[70], inputs=[{"quant": quant} for quant in quants[:count]], **keys)
    with suppress(*([] if device.doubles else [kernels.NeedsDoubles])):
        assert violation(device, one) is None


def test_ordinary_scales_need_no_float64(device):
    inputs = [{"quant": {"scale": 0.02, "zero_point": -5}}] * 3
    one = quantized("eltwise", operation="prod", dtype="int8", shape=[70], inputs=inputs)
    assert violation(device, one) is None

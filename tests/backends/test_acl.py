import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.run.backend import Unavailable, open_backend
from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, ROW
from tests.backends.examining import by_route, output_of, verdicts
from tests.cases import new_trial
from tests.needs import installed

F32, U8, S16 = ({"dtype": dtype} for dtype in ("float32", "uint8", "int16"))
QASYMM8 = U8 | {"quant": {"scale": 0.5, "zero_point": -10}}
TOP_LEFT, CENTER = {"coordinates": "asymmetric"}, {}
CONSTANT = {"border": "constant", "border_value": 100}


@pytest.fixture(scope="module")
def backend():
    with installed("acl") as running:
        yield running


@pytest.mark.parametrize("layout", ["NCHW", "NHWC"])
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (TOP_LEFT | F32, [10, 15.714, 23, 35, 52.143, 74.429, 80]),
        (TOP_LEFT | U8, [10, 15, 23, 35, 52, 74, 80]),
        (TOP_LEFT | S16, [10, 15, 23, 35, 52, 74, 80]),
        (TOP_LEFT | QASYMM8, [10, 16, 23, 35, 52, 74, 80]),
        (CENTER | F32, [10, 13.571, 19.286, 30.5, 43.786, 66.071, 80]),
        (CENTER | U8, [10, 13, 19, 30, 43, 66, 80]),
        (CENTER | QASYMM8, [10, 14, 19, 31, 44, 66, 80]),
        (CONSTANT | F32, [29.286, 13.571, 19.286, 30.5, 43.786, 66.071, 84.286]),
        (CONSTANT | U8, [29, 13, 19, 30, 43, 66, 84]),
        (CONSTANT | QASYMM8, [29, 14, 19, 31, 44, 66, 84]),
    ],
)
def test_measured_bilinear_values(backend, keys, expected, layout):
    entry = ROW | keys | {"mode": "linear", "layout": layout}
    assert output_of(backend, entry) == pytest.approx(expected, abs=1e-3)


def test_area_averages_too_wide_a_window(backend):
    ramp = {"shape": [1, 1, 1, 8], "values": list(range(0, 80, 10))}
    entry = {"op": "resize", "mode": "area", "inputs": [ramp], "size": [1, 4]} | U8
    assert output_of(backend, entry) == [3, 20, 40, 60]


def test_a_failure_shows_the_native_call(backend):
    result = by_route(backend, "flat/linear/white")["NEScale"]
    assert (result["verdict"], result["divergence"]) == ("fail", "bilinear-truncates")
    assert result["call"].startswith("NEScale::configure(U8 ")
    assert "ScaleKernelInfo(BILINEAR, REPLICATE, PixelValue(0), CENTER," in result["call"]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"dtype": "float16"}, "validate refuses it: This CPU architecture does not support F16"),
        ({"mode": "area"}, "validate refuses it: ITensor data type F32"),
        ({"mode": "cubic"}, "has no cubic half_pixel"),
        ({"step_bits": 10}, "has nothing for step_bits"),
    ],
)
def test_it_says_why_it_declines(backend, keys, reason):
    result = by_route(backend, LINEAR | keys)["NEScale"]
    assert result["verdict"] == "unsupported"
    assert reason in result["message"]


@tables.QUICK
@given(
    shape=st.lists(st.integers(2, 5), min_size=4, max_size=4),
    size=st.lists(st.integers(3, 20), min_size=2, max_size=2),
    keys=st.sampled_from([F32, QASYMM8, QASYMM8 | {"dtype": "int8"}]),
    policy=st.sampled_from([TOP_LEFT, CENTER, {"coordinates": "align_corners"}]),
    border=st.sampled_from([{}, CONSTANT, {"border": "undefined"}]),
    layout=st.sampled_from(["NCHW", "NHWC"]),
)
def test_padded_tensors_of_any_shape_are_filled_and_read(backend, shape, size, keys, policy, border, layout):
    entry = LINEAR | keys | policy | border | {"shape": shape, "size": size, "layout": layout}
    # An undefined border can leave most of a small output unjudged.
    accepted = ("pass", "inconclusive") if border == {"border": "undefined"} else ("pass",)
    assert verdicts(backend, entry | {"before": [{"seed": 1}]})["NEScale"] in accepted


def test_the_driver_runs_from_any_folder(backend, tmp_path):
    copy = shutil.copytree(Path(sys.prefix, "share", "conformance", "acl"), tmp_path / "moved here")
    with open_backend(f"acl,dir={copy}") as moved:
        trial = new_trial(**LINEAR)
        assert moved.version == "20.08"
        assert trial.judge(moved.execute(trial, *moved.calls(trial)).output).violation is None


def test_without_the_driver_it_is_absent(tmp_path):
    with pytest.raises(Unavailable, match="make backends") as raised, open_backend(f"acl,dir={tmp_path}"):
        pass
    assert raised.value.absent

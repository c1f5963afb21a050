import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.backends import armnn
from conformance.run.backend import Unavailable, open_backend
from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, ROW, SUM, pair
from tests.backends.examining import by_route, output_of, verdicts
from tests.needs import installed


@pytest.fixture(scope="module")
def backend():
    with installed("armnn") as running:
        yield running


def test_it_names_the_release(backend):
    assert (backend.version, backend.about["device"]) == ("20.08", "CpuRef")


@pytest.mark.parametrize("layout", ["NCHW", "NHWC"])
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"mode": "linear", "dtype": "uint8"}, [10, 14, 19, 31, 44, 66, 80]),
        ({"mode": "linear", "coordinates": "asymmetric"}, [10, 15.714, 23, 35, 52.143, 74.429, 80]),
        ({"mode": "linear", "coordinates": "align_corners"}, [10, 15, 20, 30.5, 41, 60.5, 80]),
        ({"mode": "nearest", "coordinates": "asymmetric", "rounding": "floor"}, [10, 10, 20, 20, 41, 41, 80]),
        ({"mode": "nearest", "rounding": "round_prefer_ceil"}, [10, 10, 20, 41, 41, 80, 80]),
    ],
)
def test_measured_values(backend, keys, expected, layout):
    assert output_of(backend, ROW | keys | {"layout": layout}) == pytest.approx(expected, abs=1e-3)


def test_nearest_requantizes(backend):
    keys = {"mode": "nearest", "rounding": "round_prefer_ceil", "dtype": "uint8", "size": [1, 4]}
    quants = {"quant": {"scale": 1}, "output_quant": {"scale": 0.5, "zero_point": 3}}
    assert output_of(backend, ROW | keys | quants) == [23, 43, 85, 163]


def test_its_known_faults_are_the_stated_ones(backend):
    assert output_of(backend, pair("sum", [2048], [1], dtype="float16")) == [2050]
    first, second = output_of(backend, pair("min", [math.nan, 1], [1, math.nan]))
    assert math.isnan(first)
    assert second == 1


@pytest.mark.parametrize(
    ("case", "signal"), [("quantized-zero-by-zero", "SIGABRT"), ("quotient-does-not-fit", "SIGFPE")]
)
def test_a_crash_is_reported_and_the_next_case_runs(backend, case, signal):
    result = by_route(backend, case)["Division"]
    assert (result["verdict"], result["known"]) == ("crash", True)
    assert signal in result["message"]
    assert verdicts(backend, SUM) == {"Addition": "pass"}


@tables.QUICK
@given(
    operation=st.sampled_from(["sum", "sub", "prod", "div", "min", "max", "prelu"]),
    shape=st.lists(st.integers(1, 4), min_size=1, max_size=5),
    dropped=st.integers(0, 4),
    constant=st.booleans(),
    layout=st.sampled_from(["NCHW", "NHWC"]),
)
def test_any_lower_rank_broadcasts(backend, operation, shape, dropped, constant, layout):
    inputs = [{"shape": shape}, {"shape": shape[dropped:], "constant": constant}]
    entry = {"op": "eltwise", "operation": operation, "inputs": inputs, "layout": layout}
    assert list(verdicts(backend, entry | {"before": [{"seed": 1}]}).values()) == ["pass"]


@pytest.mark.parametrize("entry", [LINEAR, SUM], ids=lambda entry: entry["op"])
def test_a_new_key_is_declined(backend, entry):
    tables.assert_declines_new_keys(backend, entry)


def test_without_the_package_it_is_absent(monkeypatch, tmp_path):
    monkeypatch.setattr(armnn, "_DEBIAN_PACKAGE", tmp_path / "pyarmnn")
    with pytest.raises(Unavailable, match="make backends") as raised, open_backend("armnn"):
        pass
    assert raised.value.absent

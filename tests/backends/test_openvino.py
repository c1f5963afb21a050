import os
import subprocess
import sys

import pytest

from conformance.core.errors import UserError
from conformance.run.backend import Unavailable, open_backend
from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, PRIORS, SUM, pair
from tests.backends.examining import by_route, output_of, verdicts
from tests.cases import new_trial
from tests.needs import installed

WATCH_SOCKETS = """
import sys
import numpy as np

def refuse_sockets(event, arguments):
    if event.startswith("socket."):
        print(event, flush=True)
        raise PermissionError(event)

sys.addaudithook(refuse_sockets)
"""


@pytest.fixture(scope="module")
def backend():
    with installed("openvino") as running:
        yield running


@pytest.mark.parametrize(
    ("case", "divergence"),
    [
        ("min-nan-either-side", "min-max-drop-nan"),
        ("uint8-sum-wraps", "eight-bit-saturates"),
    ],
)
def test_field_reports_show(backend, case, divergence):
    results = by_route(backend, case).values()
    assert {(result["verdict"], result["divergence"]) for result in results} == {("fail", divergence)}


def test_its_saturation_passes_as_a_convention_and_is_no_bug(backend):
    overflowing = pair("sum", [250, 3], [10, 4], dtype="uint8")
    assert verdicts(backend, overflowing | {"overflow": "saturate"}) == {"add": "pass"}
    assert by_route(backend, overflowing)["add"]["kind"] == "difference"


def test_prelu_of_unlike_channels_is_declined(backend):
    inputs = [{"shape": [1, 3, 2]}, {"shape": [1, 2, 2]}]
    entry = {"op": "eltwise", "operation": "prelu", "inputs": inputs, "channels": "input_0"}
    assert verdicts(backend, entry) == {"": "unsupported"}


def test_it_sends_no_telemetry(backend, tmp_path):
    """With consent, the import writes a client id under the home folder and sends an event."""
    [call] = backend.calls(new_trial(**SUM))
    inputs = "x0 = x1 = np.ones((2, 3), np.float32)"
    stages = [WATCH_SOCKETS, backend.adapter.prelude(), inputs, call.build, call.feed, call.run, call.fetch]
    control = "import socket\ntry: socket.socketpair()\nexcept PermissionError: print(y.sum())"
    environment = {key: os.environ[key] for key in ("PATH", "LD_LIBRARY_PATH") if key in os.environ}
    done = subprocess.run(
        [sys.executable, "-c", "\n".join([*stages, control])],
        env=environment | {"HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.split() == ["socket.__new__", "12.0"]
    assert not list(tmp_path.iterdir())


def test_the_precision_is_float32_whatever_the_cpu(backend):
    model = "request_for(p := ops.parameter([1], ov.Type.f32), [p]).get_compiled_model()"
    assert tables.ask(backend, f"{model}.get_property('INFERENCE_PRECISION_HINT').to_string()") == "f32"
    default = tables.ask(backend, "core.get_property('CPU', 'INFERENCE_PRECISION_HINT').get_type_name()")
    ending = ", f32" if default == "f32" else f", f32 (its default on this CPU is {default})"
    assert backend.about["device"].endswith(ending)


def test_another_precision_is_declared_or_absent(backend):
    target = "openvino,inference_precision=bf16"
    if "BF16" in tables.ask(backend, "core.get_property('CPU', 'OPTIMIZATION_CAPABILITIES')"):
        with open_backend(target) as narrow:
            assert narrow.precision.intermediate == "bfloat16"
            assert set(verdicts(narrow, LINEAR).values()) == {"pass"}
            assert verdicts(narrow, "geometry/linear-antialias/half/nchw")["linear"] == "known fail"
    else:
        with pytest.raises(Unavailable, match="this CPU has no bf16"), open_backend(target):
            pass


def test_an_unknown_precision_is_refused():
    with pytest.raises(UserError, match="f32, bf16, f16"), open_backend("openvino,inference_precision=i4"):
        pass


def test_integer_division_rounds_as_the_case_says(backend):
    assert output_of(backend, pair("div", [-7], [2], dtype="int32")) == [-3]
    assert output_of(backend, pair("floor_div", [-7], [2], dtype="int32")) == [-4]


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "int32"])
def test_a_constant_lives_as_long_as_its_model(backend, dtype):
    inputs = [{"shape": [2, 3]}, {"shape": [3], "values": [1, 2, 3], "constant": True}]
    entry = {"op": "eltwise", "operation": "max", "dtype": dtype, "inputs": inputs, "before": [{}]}
    assert verdicts(backend, entry) == {"maximum": "pass"}


def test_earlier_steps_share_a_request_and_show_its_stale_scale(backend):
    row = {"shape": [1, 1, 1, 3], "values": [0, 10, 20]}
    entry = {"op": "resize", "mode": "linear", "inputs": [row], "scale": [1, 1.6]}
    assert verdicts(backend, entry)["linear_onnx"] == "pass"
    assert verdicts(backend, entry | {"before": [{"scale": [1, 1.4]}]})["linear_onnx"] == "fail"
    assert verdicts(backend, entry | {"before": [{"scale": [1, 3]}]})["linear_onnx"] == "pass"


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"max_size": 9, "aspect_ratio": [2, 3], "step": 8, "offset": 0.25}, "prior_box"),
        ({"min_size": [0.2, 0.3], "aspect_ratio": 2, "scale_all_sizes": False}, "prior_box"),
        ({"min_size": [], "fixed_size": [8, 12], "density": [2, 3], "fixed_ratio": 2}, "prior_box"),
        ({"min_size": [], "width": [4, 6], "height": [5, 3], "step": [7, 9]}, "prior_box_clustered"),
    ],
)
def test_prior_boxes_come_from_the_kernel_and_from_folding(backend, keys, name):
    assert verdicts(backend, PRIORS | keys) == {name: "pass", f"{name} folded": "pass"}


def test_the_call_that_overruns_its_buffer_gets_a_worker_of_its_own(backend):
    before = tables.ask(backend, "os.getpid()")
    assert all(result["known"] for result in by_route(backend, "dense/single/two-fixed/given/plain").values())
    assert tables.ask(backend, "os.getpid()") != before


@pytest.mark.parametrize("entry", [LINEAR, SUM, PRIORS], ids=lambda entry: entry["op"])
def test_a_new_key_is_declined(backend, entry):
    tables.assert_declines_new_keys(backend, entry)

"""OpenCV's DNN layers and ONNX importer, in versions 4 and 5, on the CPU and on OpenCL."""

import re

import pytest

from conformance.backends.opencv_dnn import layers
from conformance.core.errors import UserError
from conformance.core.judging.trial import Trial
from conformance.run.backend import Unavailable, open_backend
from tests.backends.examining import (
    by_route,
    examine,
    promised_cases,
    reason,
    stated_calls,
    unexplained,
    verdicts,
)
from tests.cases import corpus, new_case, new_trial
from tests.command_line import ROOT, conformance, write
from tests.needs import installed, on_opencv_4, pocl_library

# The layers' parameters, from their constructors in modules/dnn/src/layers: Python cannot list them.
LAYER_PARAMETERS = {
    "resize": [
        *(
            f"'{interpolation}', 'align_corners': {corners}, 'half_pixel_centers': {centres}"
            for interpolation in ("nearest", "bilinear")
            for corners, centres in ((False, False), (False, True), (True, False))
        ),
        *("'opencv_linear'", "'width'", "'height'", "'zoom_factor'", "'zoom_factor_x'", "'zoom_factor_y'"),
    ],
    "eltwise": [
        *(f"operation='{name}'" for name in ("sum", "prod", "div", "min", "max")),
        *(f"mode='{name}'" for name in ("same", "input_0", "input_0_truncate", "max_input_channels")),
        "coeff=",
    ],
    "prior_box": [
        *(f" {name}=" for name in ("min_size", "max_size", "aspect_ratio", "width", "height", "variance")),
        *(f" {name}{axis}=" for name in ("step", "offset") for axis in ("", "_h", "_w")),
        *(f" {name}={flag}" for name in ("flip", "clip", "normalized_bbox") for flag in (0, 1)),
    ],
}
BOXES = {"feature": [2, 2], "image": [100, 100], "min_size": 30}
QUAD_SUM = {"operation": "sum", "shape": [1, 4, 2, 2]}


@pytest.fixture(scope="module")
def dnn():
    with installed("opencv-dnn") as backend:
        yield backend


@pytest.fixture(scope="module")
def on_opencl():
    target = on_opencv_4(f"opencv-dnn,target=opencl,driver={pocl_library()}")
    with installed(target) as backend:
        yield backend


@pytest.mark.parametrize("op", LAYER_PARAMETERS)
def test_every_parameter_of_the_layer_is_reached(dnn, op):
    text = "\n".join(call.text for call in stated_calls(dnn, op) if call.route.startswith("layer"))
    assert [parameter for parameter in LAYER_PARAMETERS[op] if parameter not in text] == []


def test_the_field_reports_show(dnn):
    assert verdicts(dnn, "scale-keeps-length")["ONNX Resize-19"] == "unsupported"
    assert verdicts(dnn, "min-nan-either-side") == {"ONNX Min": "known fail"}
    assert verdicts(dnn, "quotient-does-not-fit") == {"ONNX Div": "known crash"}
    assert verdicts(dnn, "three-offsets") == {"layer": "known fail"}
    assert verdicts(dnn, "three-input-sum") == {"layer": "pass", "ONNX Add": "pass", "ONNX Sum": "pass"}


def test_before_steps_share_one_net(dnn):
    earlier = [{"image": [50, 50]}]
    assert verdicts(dnn, new_case("prior_box", **BOXES, before=earlier)) == {"layer": "known fail"}
    assert verdicts(dnn, new_case("prior_box", **BOXES, before=earlier, step=8)) == {"layer": "pass"}


def test_a_refused_model_comes_with_the_importers_reason(dnn):
    one = new_case("resize", mode="cubic", shape=[1, 1, 3, 3], size=[4, 4], axes=[3, 2])
    [result] = [result for result in examine(dnn, one) if result["route"] == "ONNX Resize-18"]
    assert result["verdict"] == "unsupported"
    assert "sizes must be NCHW" in result["message"]


def test_the_route_of_opset_18_can_pass(dnn):
    one = new_case("resize", mode="linear", shape=[1, 2, 3, 4], scale=[0.5, 0.5], coordinates="asymmetric")
    assert verdicts(dnn, one)["ONNX Resize-18"] == "pass"


def test_a_check_in_forward_is_a_refusal_and_an_internal_assertion_is_a_bug(dnn):
    [refused] = examine(dnn, "all-pairs-growth/shift_left-uint8/wrap")
    assert (refused["verdict"], refused.get("claimed")) == ("unsupported", None)
    broken = by_route(dnn, "broadcast-three/sum/one-axis-each")["ONNX Sum"]
    assert (broken["verdict"], broken["kind"]) == ("error", "bug")


def test_only_cuda_is_held_to_the_rules_of_its_kernel(dnn):
    one = corpus()["geometry/linear-both-flags/down/nchw"]
    assert "align_corners_half_pixel" in reason(dnn, one)
    [call] = layers.resize(Trial(one).spec, adds_layers=True, on_cuda=True)
    assert "'align_corners': True, 'half_pixel_centers': True" in call.text


def test_opencv_4_has_no_unknown_fault():
    with installed(on_opencv_4("opencv-dnn")) as backend:
        assert unexplained(backend, [*list(corpus().values())[::11], *promised_cases(backend)]) == []


def test_both_versions_stand_in_one_run(tmp_path):
    write(tmp_path, cases_yaml="cases: [{name: sum, op: eltwise, operation: sum, shape: [2, 3]}]")
    backends = ["--backend", "opencv-dnn", "--backend", on_opencv_4("opencv-dnn-4=opencv-dnn")]
    run = conformance(tmp_path, "run", "cases.yaml", *backends)
    assert run.status == 0, run.text
    assert {(r["backend"], r["verdict"]) for r in run.results} == {
        ("opencv-dnn", "pass"),
        ("opencv-dnn-4", "pass"),
    }


def test_opencl_passes_only_where_a_kernel_ran(on_opencl):
    assert verdicts(on_opencl, new_case("prior_box", **BOXES)) == {"layer": "pass"}
    found = verdicts(on_opencl, new_case("eltwise", **QUAD_SUM))
    assert found == {"layer": "pass", "ONNX Add": "unsupported", "ONNX Sum": "unsupported"}
    for one in (
        new_case("eltwise", operation="sum", shape=[1, 3, 3, 3]),
        new_case(
            "resize",
            mode="nearest",
            coordinates="asymmetric",
            rounding="floor",
            shape=[1, 4, 4, 4],
            size=[8, 8],
        ),
    ):
        assert "launched no OpenCL kernel" in reason(on_opencl, one)


def test_opencl_shows_its_own_faults(on_opencl):
    assert verdicts(on_opencl, "three-input-sum")["layer"] == "known fail"
    assert verdicts(on_opencl, new_case("prior_box", **BOXES, normalized_bbox=False)) == {
        "layer": "known fail"
    }


def test_a_call_that_overruns_its_buffer_gets_a_worker_of_its_own(on_opencl):
    backend, trial = on_opencl, new_trial("prior_box", **BOXES)
    [plain], [clipped] = backend.calls(trial), backend.calls(new_trial("prior_box", **BOXES, clip=True))
    assert (plain.isolated, clipped.isolated) == (False, True)
    asking = {"route": "", "run": "y = np.array(os.getpid())"}
    calls = [type(plain)(**asking, isolated=isolated) for isolated in (False, True, False)]
    first, second, third = (backend.execute(trial, call).output for call in calls)
    assert first == second != third


@pytest.mark.parametrize(("target", "message"), [("cuda", "no CUDA target"), ("opencl", "only OpenCV 4")])
def test_a_target_that_the_wheel_lacks_is_absent(target, message):
    with pytest.raises(Unavailable, match=message) as raised, open_backend(f"opencv-dnn,target={target}"):
        pass
    assert raised.value.absent
    assert "pip install" not in raised.value.reason


def test_a_missing_opencl_loader_is_named_with_its_package(tmp_path, monkeypatch):
    (tmp_path / "libOpenCL.so.1").write_text("not a library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    with pytest.raises(Unavailable) as raised, open_backend(on_opencv_4("opencv-dnn,target=opencl")):
        pass
    assert raised.value.reason.endswith("to get it: apt-get install ocl-icd-libopencl1")
    assert "ocl-icd-libopencl1" in (ROOT / "scripts" / "install-backends").read_text()


@pytest.mark.parametrize(
    ("option", "message"), [("target=gpu", "cpu, opencl, cuda"), ("device=:GPU:", "target=opencl")]
)
def test_a_bad_option_is_refused(option, message):
    with pytest.raises(UserError, match=re.escape(message)), open_backend(f"opencv-dnn,{option}"):
        pass

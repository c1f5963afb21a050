"""TensorFlow's paths, with the real converters and runtimes."""

import subprocess
import sys

import numpy as np
import pytest

from conformance.core.judging.trial import Trial
from conformance.explain.reproduce.script import script
from conformance.run.attempts import attempts
from tests.backends.examining import by_route, examine, reason, verdicts
from tests.cases import new_case, new_trial
from tests.needs import installed

BOTH_PASS = {"eager static": "pass", "eager dynamic": "pass"}
DIFFERENCE = {"op": "eltwise", "operation": "sub", "inputs": [{"shape": [2, 3, 4]}, {"shape": [3, 1]}]}
AREA = {"op": "resize", "mode": "area", "shape": [1, 2, 9, 8], "size": [4, 3]}
FLOOR_DIVISION = {
    "op": "eltwise",
    "operation": "floor_div",
    "dtype": "int32",
    "inputs": [{"shape": [3], "values": [-7, 7, -1]}, {"shape": [3], "values": [2, 2, 4]}],
}


def started(options):
    @pytest.fixture(scope="module")
    def backend(tmp_path_factory):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
            with installed(f"tensorflow,{options}") as running:
                yield running

    return backend


xla = started("via=xla")
onnx = started("via=onnx")
tflite = started("via=tflite")
int8 = started("via=tflite,quantize=int8")


def test_xla_compiles_static_and_dynamic_shapes_and_names_the_op_that_it_lacks(xla):
    assert verdicts(xla, DIFFERENCE) == BOTH_PASS
    assert reason(xla, AREA) == "XLA refuses it: it has no ResizeArea for these types"


def test_the_floor_division_that_truncates_is_blamed_on_tf2onnx(onnx):
    assert verdicts(onnx, DIFFERENCE) == BOTH_PASS
    for result in examine(onnx, FLOOR_DIVISION):
        assert (result["step"], result["divergence"]) == ("converter", "integer-floor-division-truncates")
    attempt = next(attempts(onnx, new_trial(**FLOOR_DIVISION)))
    assert attempt.outcome.output.tolist() == [-3, 3, 0]
    source = script(onnx, attempt.failure, "truncates")
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
    assert "conformance" not in source
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)


def test_an_op_that_tf2onnx_leaves_in_the_model_is_a_refusal(onnx):
    case = {"op": "eltwise", "operation": "bitwise_and", "dtype": "int32", "shape": [5]}
    assert "tf2onnx does not support BitwiseAnd at opset" in reason(onnx, case)


def test_each_call_of_a_tflite_batch_gets_a_file_of_its_own(tflite):
    constant = DIFFERENCE | {"inputs": [{"shape": [3, 1], "constant": True}, {"shape": [2, 3, 4]}]}
    cases = [new_case(**keys) for keys in (DIFFERENCE, AREA, constant, FLOOR_DIVISION)]
    tflite.adapter.expect(cases)
    assert [verdicts(tflite, cases[position]) for position in (0, 2, 3)] == [BOTH_PASS] * 3
    assert "no built-in op for ResizeArea" in reason(tflite, cases[1])


@pytest.mark.parametrize(
    "keys",
    [{"range": [-2, 6]}, {"dtype": "int8", "quant": {"scale": 8 / 255, "zero_point": -64}}],
    ids=["float32", "int8"],
)
def test_int8_is_judged_by_the_scales_that_the_converter_chose(int8, keys):
    trial = new_trial("eltwise", operation="prod", shape=[40, 50], **keys)
    restated = int8.adapter.restated(trial)
    # Products of -2 to 6 span -12 to 36.
    assert restated.case.output_quant.scale == pytest.approx(48 / 255, rel=0.01)
    assert restated.case.inputs[0].quant.scale == pytest.approx(8 / 255, rel=0.01)
    assert {result["verdict"] for result in by_route(int8, trial.case).values()} == {"pass"}
    output = next(attempts(int8, trial)).outcome.output
    assert (output.dtype, restated.judge(output + 1).verdict) == (np.int8, "fail")


def test_int8_declines_to_run_a_case_with_scales_that_the_converter_did_not_choose(int8):
    restated = int8.adapter.restated(new_trial("eltwise", operation="prod", shape=[40, 50], range=[-2, 6]))
    other = Trial(restated.case.changed(output_quant={"scale": 0.5}))
    outcome = int8.execute(other, int8.calls(other)[0])
    assert (outcome.status, "the converter chooses" in outcome.message) == ("unsupported", True)

"""A built-in backend that loses a kernel fails the run, and one that never had it does not."""

import os
from types import SimpleNamespace

import pytest

from conformance.core.call import Outcome
from conformance.core.judging.trial import Trial
from conformance.ops import make_case
from conformance.run.support import Support
from conformance.run.targets import BACKENDS, Target, builtin_adapter, builtin_names
from tests.command_line import conformance, write
from tests.needs import imported

CASES = """
cases:
  - {name: resize, op: resize, mode: linear, shape: [1, 2, 4, 4], size: [8, 8]}
  - {name: product, op: eltwise, operation: prod, shape: [4], matrix: {dtype: [float32, int32]}}
  - {name: sum, op: eltwise, operation: sum, shape: [4], matrix: {dtype: [float32, int32]}}
  - {name: no-kernel, op: resize, mode: linear, dtype: float64, shape: [1, 2, 4, 4], size: [8, 8]}
  - {name: no-call, op: resize, mode: lanczos, shape: [1, 2, 4, 4], size: [8, 8]}
"""
# Makes ONNX Runtime refuse as a reduced build does: Resize, and Mul of one type.
REDUCED_BUILD = """
import sys
if sys.argv[0].endswith("boot.py"):
    import os
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnx, onnxruntime
    from onnxruntime.capi.onnxruntime_pybind11_state import NotImplemented
    whole = onnxruntime.InferenceSession
    def session(model, *arguments):
        graph = onnx.load_from_string(model).graph
        op, dtype = graph.node[0].op_type, graph.input[0].type.tensor_type.elem_type
        if op == "Resize" or (op, dtype) == ("Mul", onnx.TensorProto.INT32):
            raise NotImplemented("Could not find an implementation for " + op)
        return whole(model, *arguments)
    onnxruntime.InferenceSession = session
"""
LINEAR = {"op": "resize", "mode": "linear", "shape": [1, 2, 4, 4], "size": [8, 8]}


def test_a_lost_kernel_fails_the_run(tmp_path):
    imported("onnxruntime")
    write(tmp_path, cases_yaml=CASES, sitecustomize_py=REDUCED_BUILD)
    assert conformance(tmp_path, "run", "cases.yaml", "-b", "onnxruntime").status == 0
    reduced = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    run = conformance(tmp_path, "run", "cases.yaml", "-b", "onnxruntime", env=reduced)
    lost = {result["case"] for result in run.results if result.get("claimed")}
    assert (run.status, lost) == (1, {"resize", "product/int32"}), run.text

    write(tmp_path, conformance_yaml="backends: {backend: onnxruntime, supports: {operation: sum}}")
    assert conformance(tmp_path, "run", "cases.yaml", env=reduced).status == 0


def refusal_fails(target, version, keys, route="any"):
    support = Support(
        SimpleNamespace(target=Target.parse(target), version=version, supports=[], profile=None)
    )
    refusal = Outcome("unsupported", message="no kernel", refused=True)
    return support.is_broken_by(Trial(make_case({"name": "a", **keys})), route, refusal)


@pytest.mark.parametrize("name", [name for name in builtin_names() if builtin_adapter(name).automatic])
def test_every_built_in_backend_claims_a_plain_resize(name):
    assert (BACKENDS / name.replace("-", "_") / "support.yaml").is_file()
    assert refusal_fails(name, "99", LINEAR)


@pytest.mark.parametrize(
    ("target", "version", "keys", "fails"),
    [
        ("onnxruntime,provider=CPUExecutionProvider", "1.20.0", LINEAR, True),
        ("onnxruntime,provider=CUDA", "1.32.0", LINEAR, False),
        ("torch,device=cuda", "2.13.0", LINEAR, False),
        ("onnxruntime", "1.32.0", {"op": "eltwise", "operation": "sum", "dtype": "int8", "shape": [1]}, True),
        (
            "onnxruntime",
            "1.20.0",
            {"op": "eltwise", "operation": "sum", "dtype": "int8", "shape": [1]},
            False,
        ),
    ],
)
def test_claims_go_by_version_and_options(target, version, keys, fails):
    assert refusal_fails(target, version, keys) == fails

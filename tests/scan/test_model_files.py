"""A model file on each runtime's own importer."""

import numpy as np
import pytest

from conformance.formats.nodes import TensorType
from conformance.run.model_files import imports, run_model_file
from tests.needs import installed, on_opencv_4
from tests.scan.scanned import save_onnx

X = np.arange(24, dtype=np.float32).reshape(1, 2, 3, 4) - 9
GRAPH = "(float[1,2,3,4] x) => (float[1,2,3,4] y) { doubled = Add(x, x) \n y = Relu(doubled) }"
PARAM = """7767517
3 3
Input x 0 1 x
BinaryOp double 1 1 x doubled 0=2 1=1 2=2.0
ReLU relu 1 1 doubled y
"""


def check(backend, path, x, doubled="doubled", y="y"):
    assert imports(backend, path)
    plain = run_model_file(backend, path, {"x": x}, timed_runs=2)
    assert (plain.status, list(plain.tensors), len(plain.seconds)) == ("ok", [y], 2), plain.message
    assert np.array_equal(plain.tensors[y], np.maximum(2 * x, 0))
    cut = run_model_file(
        backend,
        path,
        {"x": x},
        [doubled, y],
        replaced={doubled: -x},
        types={doubled: TensorType("float32", [*x.shape])},
        as_written=True,
    )
    assert cut.status == "ok", cut.message
    assert np.array_equal(cut.tensors[doubled], 2 * x)
    assert np.array_equal(cut.tensors[y], np.maximum(-x, 0))


@pytest.mark.parametrize(
    "target", ["onnxruntime", "openvino", "opencv-dnn", "onnx-backend,module=onnxruntime.backend", "opencv 4"]
)
def test_an_onnx_file_gives_its_outputs_and_its_inner_tensors(tmp_path, target):
    with installed(on_opencv_4("opencv-dnn") if target == "opencv 4" else target) as backend:
        check(backend, save_onnx(tmp_path, GRAPH), X)


def test_so_does_an_ncnn_file(tmp_path):
    (tmp_path / "net.param").write_text(PARAM)
    (tmp_path / "net.bin").write_bytes(b"")
    with installed("ncnn") as backend:
        check(backend, tmp_path / "net.param", X[0])


def test_so_does_an_ir_file(tmp_path):
    paths = str(save_onnx(tmp_path, GRAPH)), str(tmp_path / "net.xml")
    source = "def save(_):\n ov.save_model(core.read_model({!r}), {!r})\n return {{}}, []".format(*paths)
    with installed("openvino") as backend:
        assert backend.invoke("save", {}, [], 60, source)[0]["status"] == "ok"
        check(backend, tmp_path / "net.xml", X, "doubled:0", "y:0")


def test_a_file_that_does_not_load_is_a_status_and_the_worker_goes_on(tmp_path):
    custom = save_onnx(tmp_path, "(float[1] x) => (float[1] y) { y = local.Mine(x) }")
    with installed("onnxruntime") as backend:
        run = run_model_file(backend, custom, {"x": np.ones(1, np.float32)})
        assert (run.status, run.loaded) == ("error", False)
        assert "Mine" in run.message
        assert not imports(backend, tmp_path / "model.tflite")
        check(backend, save_onnx(tmp_path, GRAPH), X)

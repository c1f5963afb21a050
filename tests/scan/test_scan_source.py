"""`scan --source`: files that real converters wrote, against the models that they came from."""

import json
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from conformance.core.errors import UserError
from conformance.formats.request import ScanRequest
from conformance.run.settings import resolve_settings
from conformance.tools.scan import scanning
from conformance.tools.scan.reading import read_here
from tests.command_line import write
from tests.needs import imported, require, thorough
from tests.scan.scanned import save_onnx

TORCH_MODELS = """
    import torch
    import torch.nn.functional as F

    class Smooth(torch.nn.Module):
        antialias = True

        def __init__(self):
            super().__init__()
            torch.manual_seed(0)
            self.before = torch.nn.Sequential(torch.nn.Conv2d(2, 4, 3), torch.nn.BatchNorm2d(4))
            self.after = torch.nn.Conv2d(4, 2, 1)

        def forward(self, x):
            x = self.before(x).relu_()
            x = F.interpolate(x, scale_factor=0.6, mode="bilinear", antialias=self.antialias)
            return self.after(x) * 2, x.mean()

    def plain():
        model = Smooth().eval()
        model.antialias = False
        return model

    if __name__ == "__main__":
        example = (torch.zeros(1, 2, 13, 25),)
        program = torch.export.export(Smooth().eval(), example)
        torch.export.save(program, "smooth.pt2")
        torch.onnx.export(program, f="smooth.onnx")
        torch.jit.trace(Smooth().eval(), example).save("smooth.pt")
        torch.onnx.export(plain(), example, "plain.onnx", dynamo=False)
"""
TENSORFLOW_MODELS = """
    import tensorflow as tf

    def bucket(b, a):
        return tf.cast(a // b, tf.float32) * 0.5 + 1

    if __name__ == "__main__":
        import tf2onnx

        specs = [tf.TensorSpec([3], tf.int32, name) for name in "ba"]
        module = tf.Module()
        module.bucket = tf.function(bucket, input_signature=specs)
        tf.saved_model.save(module, "saved", module.bucket)
        tf2onnx.convert.from_function(module.bucket, specs, opset=18, output_path="bucket.onnx")
        layers = tf.keras.layers
        model = tf.keras.Sequential([layers.Input((6, 7, 3), 1), layers.Conv2D(4, 3), layers.UpSampling2D()])
        model.save("up.keras")
        function = tf.function(lambda x: model(x), input_signature=[tf.TensorSpec([1, 6, 7, 3], name="x")])
        tf2onnx.convert.from_function(
            function, function.input_signature, opset=18, inputs_as_nchw=["x"], output_path="up.onnx"
        )
"""


@pytest.fixture(autouse=True)
def without_the_readers_worker(monkeypatch):
    monkeypatch.setattr(scanning, "read_model", lambda request, *_: read_here(request))


def converted(folder, text, *modules):
    for module in ("onnxruntime", *modules):
        require(find_spec(module), module)
    write(folder, models_py=text)
    subprocess.run([sys.executable, "models.py"], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def from_torch(tmp_path_factory):
    return converted(tmp_path_factory.mktemp("torch"), TORCH_MODELS, "torch", "onnxscript")


@pytest.fixture(scope="module")
def from_tensorflow(tmp_path_factory):
    return converted(tmp_path_factory.mktemp("tensorflow"), TENSORFLOW_MODELS, "tensorflow", "tf2onnx")


def compared(folder, file, source):
    settings = resolve_settings(None, ["onnxruntime"], out=folder / "out")
    status = scanning.scan(ScanRequest(str(folder / file)), settings, None, True, False, str(folder / source))
    return status, json.loads((folder / "out" / "scan.json").read_text())["source"]


@pytest.mark.parametrize("source", ["models.py:Smooth", "smooth.pt2", "smooth.pt"])
def test_torchs_antialiased_resize_with_a_scale_factor_is_named(from_torch, source, capsys):
    status, found = compared(from_torch, "smooth.onnx", source)
    assert (status, found["state"], found["node"]["op"]) == (1, "changed", "Resize")
    assert "upsample_bilinear2d_aa" in found["operation"]
    assert ("models.py:16" in found["operation"]) == (":" in source)
    assert "runs its code" in capsys.readouterr().err


def test_a_faithful_export_is_the_same(from_torch):
    status, found = compared(from_torch, "plain.onnx", "models.py:plain")
    assert (status, found["state"], len(found["outputs"])) == (0, "same", 2)


@pytest.mark.parametrize("source", ["models.py:bucket", "saved"])
def test_tf2onnxs_floor_division_is_named(from_tensorflow, source):
    status, found = compared(from_tensorflow, "bucket.onnx", source)
    assert (status, found["state"], found["node"]["op"], found["node"]["error"]) == (1, "changed", "Div", 1)
    assert found["operation"].startswith("FloorDiv")
    assert "floor_div" in found["node"]["cause"]


@thorough
def test_a_keras_file_is_the_same_though_the_channels_moved(from_tensorflow):
    status, found = compared(from_tensorflow, "up.onnx", "up.keras")
    assert (status, found["state"]) == (0, "same")


def test_the_other_side_of_a_tie_is_no_change(tmp_path):
    imported("onnxruntime"), require(find_spec("torch"), "torch")
    graph = """(float[1,1,14] x) => (float[1,1,46] y) {
        up = Resize<coordinate_transformation_mode="asymmetric", nearest_mode="floor">(x,,,s) y = Neg(up) }"""
    save_onnx(tmp_path, graph, s=np.int64([1, 1, 46]))
    write(tmp_path, up_py="import torch\nup = lambda x: -torch.nn.functional.interpolate(x, size=46)")
    status, found = compared(tmp_path, "model.onnx", "up.py:up")
    assert (status, found["state"]) == (0, "ties")


@pytest.mark.parametrize(
    ("source", "text", "words"),
    [
        ("gone.pt", "", "no such file"),
        ("mine.py", "", "give file.py:name"),
        ("mine.py:net", "", "defines no net"),
        ("mine.py:net", "net = 3", "not a model"),
        ("mine.py:net", "\nimport nowhere", r"did not load at .*mine.py:2: ModuleNotFoundError"),
        ("mine.py:net", "import os; os.abort()", "SIGABRT"),
    ],
)
def test_a_bad_source_is_a_message(tmp_path, source, text, words):
    imported("onnxruntime")
    save_onnx(tmp_path, "(float[2] x) => (float[2] y) { y = Add(x, x) }")
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(UserError, match=words):
        compared(tmp_path, "model.onnx", source)

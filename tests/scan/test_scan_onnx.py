"""ONNX models become cases that say what ONNX Runtime computes for them."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import pytest

from conformance.core.errors import UserError
from tests.needs import imported
from tests.scan.scanned import Scanned, assert_passes, check_whole_onnx, real_onnx_nodes, save_onnx

F32, I64 = np.float32, np.int64
RANDOM = np.random.default_rng(0)
IMAGE = "(float[1,2,7,10] x) => (float[] y)"
QUANTS = {"s": F32(0.0371), "z": np.uint8(120), "t": F32(0.0213), "w": np.uint8(9)}
PAIR = """(uint8[2,300] a, uint8[2,300] b) => ({}[] y) {{
    p = DequantizeLinear(a, s, z) q = DequantizeLinear(b, t, w) {} }}"""

ONE_CASE = {
    "upsample-7": (7, IMAGE + '{ y = Upsample<mode="linear", scales=[1.0,1.0,1.5,2.0]>(x) }', {}),
    "upsample-9": (9, IMAGE + "{ y = Upsample(x, s) }", {"s": F32([1, 1, 2.5, 3])}),
    "resize-10": (10, IMAGE + '{ y = Resize<mode="linear">(x, s) }', {"s": F32([1, 1, 0.6, 0.7])}),
    "resize-11": (
        11,
        IMAGE + '{ y = Resize<mode="cubic", exclude_outside=1, cubic_coeff_a=-0.5>(x, e, e, n) }',
        {"e": F32([]), "n": I64([1, 2, 9, 4])},
    ),
    "thirds": (13, IMAGE + '{ y = Resize<mode="linear">(x, , s) }', {"s": F32([1, 1, 4 / 3, 1 / 3])}),
    "axes": (
        18,
        IMAGE + '{ y = Resize<mode="linear", antialias=1, axes=[-1,2]>(x, , , n) }',
        {"n": I64([3, 4])},
    ),
    "crop": (
        19,
        IMAGE
        + '{ y = Resize<coordinate_transformation_mode="tf_crop_and_resize", '
        + "extrapolation_value=3.0>(x, r, , n) }",
        {"r": F32([0, 0, 0.1, -0.2, 1, 1, 0.8, 1]), "n": I64([1, 2, 5, 6])},
    ),
    "computed-sizes": (
        13,
        IMAGE + "{ a = Shape(x) n = Concat<axis=0>(h, k) y = Resize(x, , , n) }",
        {"h": I64([1, 2]), "k": I64([14, 15])},
    ),
    "large-constant": (19, IMAGE + "{ y = Sub(c, x) }", {"c": RANDOM.normal(size=(7, 10)).astype(F32)}),
    "computed-constant": (19, IMAGE + "{ d = Exp(c) y = Div(x, d) }", {"c": F32([[[0.1]], [[-2]]])}),
    "infinite-constant": (19, IMAGE + "{ y = Max(x, c) }", {"c": F32([-np.inf, 1e-45] * 5)}),
    "half": (19, "(float16[40] x) => (float16[] y) { y = Mul(x, c) }", {"c": np.float16(0.1)}),
    "int64": (19, "(int64[9] x) => (int64[] y) { y = Add(x, c) }", {"c": I64(2**53 + 1)}),
    "pow": (19, "(float[9] x, float[9] e) => (float[] y) { y = Pow(x, e) }", {}),
    "fmod": (19, "(int32[50] a, int32[50] b) => (int32[] y) { y = Mod<fmod=1>(a, b) }", {}),
    "qdq": (19, PAIR.format("uint8", "r = Add(p, q) y = QuantizeLinear(r, s, w)"), QUANTS),
    "qdq-relu": (19, PAIR.format("uint8", "r = Sub(p, q) u = Relu(r) y = QuantizeLinear(u, s, z)"), QUANTS),
    "qdq-clip": (
        19,
        PAIR.format("int8", "r = Mul(p, q) u = Clip(r, , top) y = QuantizeLinear(u, s, v)"),
        QUANTS | {"top": F32(1.5), "v": np.int8(-3)},
    ),
    "qdq-to-float": (19, PAIR.format("float", "y = Div(p, q)"), QUANTS),
    "qdq-comparison": (19, PAIR.format("bool", "y = Less(p, q)"), QUANTS),
    "qdq-resize": (
        19,
        "(uint8[1,2,7,10] x) => (uint8[] y) "
        '{ p = DequantizeLinear(x, s, z) r = Resize<mode="linear">(p, , , n) y = QuantizeLinear(r, t, z) }',
        QUANTS | {"n": I64([1, 2, 9, 23])},
    ),
    "qlinear": (
        19,
        "(uint8[2,300] a) => (uint8[] y) { y = com.microsoft.QLinearAdd(a, s, z, c, t, w, s, w) }",
        QUANTS | {"c": RANDOM.integers(256, size=300).astype(np.uint8)},
    ),
}


@pytest.mark.parametrize("name", ONE_CASE)
def test_the_case_says_what_the_runtime_computes(name, tmp_path):
    imported("onnxruntime")
    opset, graph, constants = ONE_CASE[name]
    scanned = Scanned(save_onnx(tmp_path, graph, opset, **constants))
    assert scanned.only.quantized == name.startswith("q")
    check_whole_onnx(scanned)


def test_scales_and_constants_keep_their_bits(tmp_path):
    scales, weights = F32([1, 1, 1 / 3, 0.7]), RANDOM.normal(size=(1, 2, 1, 1)).astype(F32)
    graph = IMAGE + "{ a = Mul(x, c) b = Mul(x, c) d = Mul(x, e) y = Resize(a, , s) }"
    cases = Scanned(save_onnx(tmp_path, graph, s=scales, c=weights, e=-weights)).cases
    assert F32(cases["y"].scale).tobytes() == scales[2:].tobytes()
    assert cases["a"].arrays()[1].tobytes() == weights.tobytes()
    assert cases["a"].inputs[1].constant
    assert cases["a"] is cases["b"] is not cases["d"]


@pytest.mark.parametrize(
    ("node", "shape", "expected"),
    [
        ("Add<broadcast=1, axis=1>(x, c)", [3], [3, 1, 1]),
        ("Mul<broadcast=1, axis=0>(x, c)", [3, 3], [3, 3, 1, 1]),
        ("Sub<broadcast=1>(x, c)", [3], [3]),
        ("PRelu(x, c)", [3], [3, 1, 1]),
    ],
)
def test_old_broadcasting_starts_at_its_axis(node, shape, expected, tmp_path):
    graph = f"(float[3,3,3,3] x) => (float[] y) {{ y = {node} }}"
    assert Scanned(save_onnx(tmp_path, graph, 6, c=np.ones(shape, F32))).only.inputs[1].shape == expected


def test_the_first_upsample_has_two_scales(tmp_path):
    graph = IMAGE + '{ y = Upsample<height_scale=2.0, width_scale=3.0, mode="bilinear">(x) }'
    case = Scanned(save_onnx(tmp_path, graph, 6)).only
    assert (case.mode, case.coordinates, case.output_shape()) == ("linear", "asymmetric", (1, 2, 14, 30))


DYNAMIC = "(float[n,2,h,w] x, float[n,2,1,1] k) => (float[] y) { a = Mul(x, k) y = Resize(a, , s) }"


@pytest.mark.parametrize("shapes", [["x=3x2x4x5"], ["n=3", "h=4", "w=5"], ["x=[3, 2, 4, 5]", "k=3,2,1,1"]])
def test_dynamic_shapes_come_from_the_option(shapes, tmp_path):
    cases = Scanned(save_onnx(tmp_path, DYNAMIC, s=F32([1, 1, 2, 2])), shapes).cases
    assert [tensor.shape for tensor in cases["a"].inputs] == [[3, 2, 4, 5], [3, 2, 1, 1]]
    assert cases["y"].output_shape() == (3, 2, 8, 10)


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ([], r"input x has the open shape \[n, 2, h, w\]; give it with --shape x=Nx2xNxN"),
        (["x=3x3x4x5"], r"not \[3, 3, 4, 5\]"),
        (["image=1"], "has no input image"),
        (["h=4x5"], "takes one number"),
        (["x=0x2"], "write it as"),
    ],
)
def test_missing_or_wrong_shapes_name_the_option(shapes, message, tmp_path):
    with pytest.raises(UserError, match=message):
        Scanned(save_onnx(tmp_path, DYNAMIC, s=F32([1, 1, 2, 2])), shapes)


def test_what_inference_leaves_open_comes_from_a_run(tmp_path):
    imported("onnxruntime")
    graph = (
        "(float[1,1,2,3] x, int64[4] n) => (float[] y) { i = NonZero(x) j = Add(i, i) y = Resize(x, , , n) }"
    )
    scanned = Scanned(save_onnx(tmp_path, graph))
    assert scanned.reasons["y"] == "a parameter depends on the values of n; give them with --input"
    assert scanned.cases["j"].inputs[0].shape == [4, 6]
    np.save(tmp_path / "n.npy", [1, 1, 5, 7])
    np.save(tmp_path / "x.npy", np.eye(2, 3)[None, None])
    cases = Scanned(scanned.path, inputs=[f"{name}={tmp_path / name}.npy" for name in "nx"]).cases
    assert (cases["y"].size, cases["j"].inputs[0].shape) == ([5, 7], [4, 2])


def test_an_opset_newer_than_the_runtime_still_runs_ops_that_have_not_changed(tmp_path):
    imported("onnxruntime")
    graph = "(float[2,3] x) => (float[] y) { i = NonZero(x) y = Add(i, i) }"
    assert Scanned(save_onnx(tmp_path, graph, onnx.defs.onnx_opset_version())).only.output_shape() == (2, 6)


def test_a_stale_stored_shape_is_not_believed(tmp_path):
    graph = "(float[n] x) => (float[5] y) <float[5] a> { a = Neg(x) y = Add(a, a) }"
    assert Scanned(save_onnx(tmp_path, graph), ["n=8"]).only.inputs[0].shape == [8]


def test_subgraphs_and_functions_are_scanned(tmp_path):
    imported("onnxruntime")
    graph = """(float[4,3] x, bool c, float[3] start) => (float[] y) {
        b = If(c) <then_branch = t () => (float[] r) { r = Add(x, x) },
                   else_branch = e () => (float[] r) { i = NonZero(x) k = Mul(i, i) r = Neg(x) }>
        f = local.Scaled<factor = 0.3>(b)
        l = Loop(two, , f) <body = o (int64 step, bool go, float[] v) => (bool on, float[] u) {
            on = Identity(go) u = Sub(v, start)
            deep = If(go) <then_branch = t () => (float[] r) { r = Max(u, x) },
                           else_branch = e () => (float[] r) { r = Neg(u) }> }>
        y = Scan(start, x) <num_scan_inputs = 1, body = s (float[] v, float[] row) => (float[] u) {
            u = Min(v, row) }>
    }"""
    function = """<domain: "local", opset_import: ["": 19]>
        Scaled <factor> (a) => (b) { k = Constant<value_float: float = @factor>() b = Div(a, k) }"""
    scanned = Scanned(save_onnx(tmp_path, graph, 19, function, two=I64(2)))
    assert not scanned.reasons
    assert {
        name: (case.operation, [x.shape for x in case.inputs]) for name, case in scanned.cases.items()
    } == {
        "b/then_branch/r": ("sum", [[4, 3], [4, 3]]),
        "b/else_branch/k": ("prod", [[2, 12], [2, 12]]),
        "f": ("div", [[4, 3], []]),
        "l/body/u": ("sub", [[4, 3], [3]]),
        "l/body/deep/then_branch/r": ("max", [[4, 3], [4, 3]]),
        "y/body/u": ("min", [[3], [3]]),
    }
    assert scanned.cases["f"].inputs[1].values == [float(F32(0.3))]


@pytest.mark.parametrize(
    ("opset", "graph", "constants", "reason"),
    [
        (19, IMAGE + "{ y = local.Add(x, x) }", {}, "custom op"),
        (19, IMAGE + "{ y = Interp(x) }", {}, "custom op"),
        (19, IMAGE + "{ a = local.Warp(x) y = Add(a, x) }", {}, "follows the custom op Warp"),
        (19, IMAGE + "{ y = Sum(x) }", {}, "one input"),
        (19, IMAGE + "{ y = Add(x, c) }", {"c": F32([1, 2, 3])}, "no case can hold it"),
        (19, IMAGE + "{ y = Add(x, nowhere) }", {}, "nothing computes it"),
        (19, IMAGE + "{ a = Reshape(x, n) y = Add(a, a) }", {"n": I64([-1, 3])}, "did not run"),
        (19, "(float[0] x) => (float[] y) { y = Add(x, x) }", {}, "empty"),
        (19, "(string[2] x) => (bool[] y) { y = Equal(x, x) }", {}, "element type"),
        (19, "(float[1,1,1,1,1,1,2] x) => (float[] y) { y = Add(x, x) }", {}, "at most 6"),
        (19, "(int32[4] x) => (int32[] y) { y = Pow(x, c) }", {"c": F32(0.5)}, "fractional power"),
        (10, IMAGE + "{ y = Resize(x, s) }", {"s": F32([1, 1, 0.6, 2])}, "how nearest rounds"),
    ],
)
def test_a_node_that_no_case_states_is_listed_with_why(opset, graph, constants, reason, tmp_path):
    imported("onnxruntime")
    assert reason in Scanned(save_onnx(tmp_path, graph, opset, **constants)).reasons["y"]


def test_quantization_for_each_channel_stays_a_float_op(tmp_path):
    imported("onnxruntime")
    graph = "(float[3,2] x) => (float[] y) { d = DequantizeLinear(c, s) y = Add(x, d) }"
    scanned = Scanned(save_onnx(tmp_path, graph, c=np.int8([[1, 2]]), s=F32([0.5, 4])))
    assert (scanned.only.quantized, scanned.only.inputs[1].values) == (False, [0.5, 8])


def test_external_data_stays_inside_the_models_folder(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    weights = RANDOM.normal(size=2000).astype(F32)
    path = save_onnx(
        folder, "(float[2000] x) => (float[] y) { d = Neg(c) y = Add(x, d) z = Sub(x, c) }", c=weights
    )
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="weights")
    imported("onnxruntime")
    cases = Scanned(path).cases
    assert np.array_equal(cases["z"].arrays()[1], weights)
    assert np.array_equal(cases["y"].arrays()[1], -weights)
    (folder / "weights").rename(tmp_path / "weights")
    (folder / "link").symlink_to(tmp_path / "weights")
    model = onnx.load(path, load_external_data=False)
    for location in ("../weights", str(tmp_path / "weights"), "link", "weights"):
        model.graph.initializer[0].external_data[0].value = location
        path.write_bytes(model.SerializeToString())
        with pytest.raises(
            UserError, match="is missing" if location == "weights" else "outside the model's folder"
        ):
            Scanned(path)


MAPS = "(float[1,1,3,4] f, float[1,1,30,50] i) => (float[] y) "
OV = "org.openvinotoolkit"
VARIANCE = "variance=[0.1,0.1,0.2,0.2]"


@pytest.mark.parametrize(
    "node",
    [
        f"PriorBox<min_size=[20.5], max_size=[30.0], aspect_ratio=[2.0], {VARIANCE}>",
        f"PriorBox<width=[4.0], height=[9.0], step_h=7.0, step_w=8.0, "
        f"offset_h=[0.1,0.6], offset_w=[0.2,0.7], {VARIANCE}>",
        f"{OV}.PriorBox<min_size=[20.0], max_size=[30.0], aspect_ratio=[2.0], step=9.0, {VARIANCE}>",
        f"{OV}.PriorBox<min_size=[9.0], max_size=[30.0], aspect_ratio=[3.0], flip=1, offset=0.5, "
        f"min_max_aspect_ratios_order=0, {VARIANCE}>",
        f"{OV}.PriorBoxClustered<width=[4.0,40.0], height=[9.0,3.0], step_h=7.0, step_w=8.0, {VARIANCE}>",
        f"{OV}.PriorBoxClustered<width=[4.0], height=[9.0], step=7.0, offset=0.3, {VARIANCE}>",
    ],
    ids=range(6),
)
def test_prior_box_nodes_mean_what_their_runtime_computes(node, tmp_path, monkeypatch):
    scanned = Scanned(save_onnx(tmp_path, f"{MAPS}{{ y = {node}(f, i) }}"))
    feeds = {"f": np.zeros((1, 1, 3, 4), F32), "i": np.zeros((1, 1, 30, 50), F32)}
    if OV in node:
        monkeypatch.setenv("OPENVINO_TELEMETRY_OPTOUT", "1")
        core = imported("openvino").Core()
        output = core.compile_model(scanned.path, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})(feeds)[0]
    else:
        net = imported("cv2").dnn.readNetFromONNX(str(scanned.path))
        for name, array in feeds.items():
            net.setInput(array, name)
        output = net.forward()
    assert_passes(scanned.only, [], output)


def test_every_node_of_an_exported_pyramid(tmp_path):
    torch = imported("torch")
    imported("onnxruntime")
    interpolate = torch.nn.functional.interpolate

    class Pyramid(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.down, self.slopes = torch.nn.Conv2d(3, 3, 3, 2, 1), torch.nn.PReLU(3)

        def forward(self, x):
            fine = self.slopes(self.down((x - 0.45) / 0.225))
            coarse = self.down(fine)
            fine = fine + interpolate(coarse, size=fine.shape[2:])
            fine = fine * coarse.mean((2, 3), keepdim=True).sigmoid()
            fine = interpolate(fine, scale_factor=1.7, mode="bicubic")
            return interpolate(fine, size=(x.shape[2] // 2, x.shape[3]), mode="bilinear", align_corners=True)

    with warnings.catch_warnings(action="ignore"):
        dynamic = {"input_names": ["x"], "dynamic_axes": {"x": {2: "h", 3: "w"}}}
        torch.onnx.export(Pyramid(), torch.ones(1, 3, 8, 8), tmp_path / "m.onnx", dynamo=False, **dynamic)
    scanned = Scanned(tmp_path / "m.onnx", ["h=37", "w=50"])
    nodes = list(real_onnx_nodes(scanned, {"x": RANDOM.normal(size=(1, 3, 37, 50)).astype(F32)}))
    assert (len(nodes), scanned.reasons) == (9, {})
    for node in nodes:
        assert_passes(*node)


def test_a_resnet_that_ships_with_onnx(tmp_path):
    scanned = Scanned(
        Path(onnx.__file__).parent / "backend/test/data/light/light_resnet50.onnx", folder=tmp_path
    )
    assert len(scanned.cases) == 16
    stages = {(1, 256 * 2**stage, 56 // 2**stage, 56 // 2**stage) for stage in range(4)}
    assert {case.output_shape() for case in scanned.cases.values()} == stages

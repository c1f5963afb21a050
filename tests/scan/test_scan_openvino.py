"""Each layer of an IR becomes the case that OpenVINO really computes."""

import itertools
from importlib.util import find_spec

import numpy as np
import pytest

from conformance.core.errors import UserError
from conformance.formats.openvino.operations import INTERPOLATE_COORDINATES, ON_BOOL, ON_FLOATS, ON_INTEGERS
from conformance.formats.openvino.reading.loading import runtime
from tests.needs import imported, installed, require
from tests.scan.real_runs import assert_all_real
from tests.scan.scanned import Scanned, save_onnx

SIZE, AXES = np.int64([9, 17]), np.int64([2, 3])


@pytest.fixture(scope="module")
def ov():
    require(find_spec("openvino"), "openvino")
    return runtime()


@pytest.fixture(scope="module")
def ops(ov):
    return imported("openvino.opset15")


@pytest.fixture(scope="module")
def openvino():
    with installed("openvino") as backend:
        yield backend


@pytest.fixture
def save(ov, tmp_path):
    def saved(results, inputs, compressed=False):
        ov.save_model(ov.Model(results, inputs), tmp_path / "net.xml", compressed)
        return tmp_path / "net.xml"

    return saved


def image(ops, shape=(1, 3, 5, 7), dtype=np.float32, name="x"):
    return ops.parameter(list(shape), dtype, name=name)


def test_resizes(ov, ops, openvino, save):
    x, nodes = image(ops), []
    sizings = [(SIZE, "sizes"), (np.float32([0.7, 0.6]), "scales")]
    for (target, kind), mode in itertools.product(sizings, ("nearest", "linear", "linear_onnx", "cubic")):
        for rule in INTERPOLATE_COORDINATES[::2]:
            attributes = {
                "coordinate_transformation_mode": rule,
                "nearest_mode": "simple",
                "cube_coeff": -0.6,
            }
            nodes.append(ops.interpolate(x, target, mode, kind, axes=AXES, **attributes))
        nodes.append(ov.opset10.interpolate(x, SIZE, np.float32([2.5, 1.5]), mode, kind, axes=AXES))
    for mode in ("bilinear_pillow", "bicubic_pillow"):
        nodes.append(ops.interpolate(x, np.int64([3, 4]), mode, "sizes", cube_coeff=-0.5, axes=AXES))
    for mode, aligned in itertools.product(("nearest", "linear", "cubic"), (False, True)):
        nodes.append(ov.opset1.interpolate(x, SIZE, {"axes": [2, 3], "mode": mode, "align_corners": aligned}))
    nodes.append(ops.interpolate(x, np.float32([1, 1, 2, 2]), "nearest", "scales"))
    nodes.append(ops.adaptive_avg_pool(x, np.int64([2, 3])))
    assert_all_real(openvino, Scanned(save(nodes, [x])))


@pytest.mark.parametrize(
    ("dtype", "table"), [(np.float32, ON_FLOATS), (np.int32, ON_INTEGERS), (np.bool_, ON_BOOL)]
)
def test_operations(ops, openvino, save, dtype, table):
    a, b = image(ops, dtype=dtype, name="a"), image(ops, (3, 1, 7), dtype, name="b")
    functions = {each for each in table.values() if dtype is not np.float32 or "bitwise" not in each}
    nodes = [getattr(ops, function)(a, b) for function in sorted(functions)]
    random = np.random.default_rng(0)
    feeds = {"a": random.integers(-9, 9, (1, 3, 5, 7)), "b": random.integers(1, 4, (3, 1, 7))}
    feeds = {name: array.astype(dtype) for name, array in feeds.items()}
    assert_all_real(openvino, Scanned(save(nodes, [a, b])), feeds)


def test_compressed_constants_and_a_slope_for_each_channel(ops, openvino, save):
    x = image(ops, (1, 3, 5, 3))
    leaky = ops.prelu(ops.subtract(x, np.float32(2)), np.float32([0.1, 0.2, 0.3]), name="leaky")
    doubled = ops.interpolate(leaky, np.float32([2, 2]), "nearest", "scales", axes=AXES)
    scanned = Scanned(save([ops.add(doubled, doubled)], [x], compressed=True))
    assert np.array_equal(scanned.cases["leaky"].arrays()[1], np.float16([[[0.1]], [[0.2]], [[0.3]]]))
    assert_all_real(openvino, scanned)


def test_prior_boxes_whose_sizes_come_from_shapes(ov, ops, openvino, save):
    x = image(ops, (1, 3, -1, -1))
    feature = ops.gather(ops.shape_of(x), AXES, np.int64(0))
    picture = ops.constant(np.int64([50, 70]))
    boxes = {"offset": 0.5, "min_size": [9.0], "max_size": [20.0], "aspect_ratio": [2.0], "flip": True}
    nodes = [module.prior_box(feature, picture, boxes | {"step": 8.0}) for module in (ops, ov.opset1)]
    nodes.append(ops.prior_box_clustered(feature, picture, {"offset": 0.5, "width": [3.0], "height": [5.0]}))
    path = save(nodes, [x])
    with pytest.raises(UserError, match="give it with --shape x=1x3xNxN"):
        Scanned(path)
    assert_all_real(openvino, Scanned(path, ["x=1x3x5x7"]))


def test_a_given_shape_replaces_the_files(ops, openvino, save):
    x = image(ops)
    path = save([ops.interpolate(x, np.float32([2, 2]), "cubic", "scales", axes=AXES)], [x])
    scanned = Scanned(path, ["x=1x3x10x12"])
    assert scanned.only.output_shape() == (1, 3, 20, 24)
    assert_all_real(openvino, scanned)


def test_a_size_that_is_an_input(ops, save, tmp_path):
    x, size = image(ops), image(ops, [2], np.int64, "size")
    path = save([ops.interpolate(x, size, "cubic", "sizes", axes=AXES, name="up")], [x, size])
    assert Scanned(path).reasons == {
        "up": "a parameter depends on the values of size; give them with --input"
    }
    np.save(tmp_path / "size.npy", SIZE)
    assert Scanned(path, inputs=[f"size={tmp_path / 'size.npy'}"]).only.output_shape() == (1, 3, 9, 17)


def test_the_bodies_of_a_branch_and_a_loop(ov, tmp_path):
    graph = """(float[2] x, bool c, int64 n) => (float[2] y, float[2] z) {
        y = If(c) <then_branch = t () => (float[2] a) { a = Add(x, x) },
                   else_branch = e () => (float[2] b) { b = Mul(x, x) }>
        z = Loop(n, c, x) <body = l (int64 i, bool go, float[2] s) => (bool on, float[2] d) {
            on = Identity(go)
            d = Div(s, x) }> }"""
    ov.save_model(ov.Core().read_model(save_onnx(tmp_path, graph)), tmp_path / "net.xml")
    cases = Scanned(tmp_path / "net.xml").cases
    assert {name.split("/")[1]: case.operation for name, case in cases.items()} == {
        "then_body": "sum",
        "else_body": "prod",
        "body": "div",
    }


def test_what_cannot_be_stated_says_why(ops, save):
    x = image(ops)
    padded = ops.interpolate(x, SIZE, "cubic", "sizes", [0, 0, 1, 1], axes=AXES, name="padded")
    mixed = ops.interpolate(
        x, np.int64([2, 9]), "nearest", "sizes", nearest_mode="simple", axes=AXES, name="mixed"
    )
    reasons = Scanned(save([padded, mixed], [x])).reasons
    assert reasons["padded"] == "it pads its input"
    assert "rounds up on its shrunk axis" in reasons["mixed"]


@pytest.mark.parametrize(
    ("old", "new", "line_with", "problem"),
    [
        ('name="net" version="11"', 'name="net" version="7"', "<net", "not an OpenVINO IR"),
        ('type="Add"', "type=Add", 'name="plus"', "not XML"),
        ('type="Add"', 'type="Mine"', 'name="plus"', "OpenVINO cannot read it: .*Mine"),
    ],
)
def test_a_mistake_is_reported_with_its_line(ov, ops, tmp_path, old, new, line_with, problem):
    x, path = image(ops), tmp_path / "net.xml"
    ov.save_model(ov.Model([ops.add(x, x, name="plus")], [x], "net"), path)
    text = path.read_text()
    path.write_text(text.replace(old, new))
    line = text[: text.index(line_with)].count("\n") + 1
    with pytest.raises(UserError, match=f"net.xml:{line}: {problem}"):
        Scanned(path)


def test_missing_weights(ops, save):
    x = image(ops)
    path = save([ops.add(x, np.float32(2))], [x])
    path.with_suffix(".bin").unlink()
    with pytest.raises(UserError, match=r"its weights, net\.bin, are missing"):
        Scanned(path)

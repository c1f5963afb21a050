"""A .tflite model becomes cases that say what LiteRT computes for it."""

import numpy as np
import pytest

from conformance.core.errors import UserError
from tests.scan.scanned import Scanned, assert_passes, real_tflite_nodes
from tests.scan.tflite_models import Net, schema

F32, I32 = np.float32, np.int32
RANDOM = np.random.default_rng(0)
ACTIVATIONS = schema.ActivationFunctionType


def noise(*shape):
    return RANDOM.normal(0, 4, shape).astype(F32)


def check(scanned, feeds, count):
    nodes = list(real_tflite_nodes(scanned, feeds))
    assert (len(nodes), scanned.reasons) == (count, {})
    for node in nodes:
        assert_passes(*node)


def test_every_resize_convention(tmp_path):
    net = Net()
    x, size = net.input("x", [1, 5, 7, 3]), net.constant(I32([13, 11]))
    for corners, centers in ((0, 0), (1, 0), (0, 1), (1, 1)):
        flags = {"alignCorners": corners, "halfPixelCenters": centers}
        nearest = schema.ResizeNearestNeighborOptionsT(**flags)
        net.op("RESIZE_NEAREST_NEIGHBOR", [x, size], f"n{corners}{centers}", [1, 13, 11, 3], nearest)
        if not (corners and centers):
            bilinear = schema.ResizeBilinearOptionsT(**flags)
            net.op("RESIZE_BILINEAR", [x, size], f"b{corners}{centers}", [1, 13, 11, 3], bilinear)
    check(Scanned(net.save(tmp_path)), [noise(1, 5, 7, 3)], 7)


def test_constants_broadcasting_and_activations(tmp_path):
    net, shape = Net(), [2, 4, 5, 3]
    x = net.input("x", shape)
    slopes = net.op("DEQUANTIZE", [net.constant(noise(1, 1, 3).astype(np.float16))], "slopes", [1, 1, 3])
    net.op("PRELU", [x, slopes], "prelu", shape)
    net.op("ADD", [x, net.constant(noise(4, 5, 3))], "add", shape, schema.AddOptionsT(ACTIVATIONS.RELU6))
    net.op("SUB", [net.constant(noise(5, 1)), x], "sub", shape, schema.SubOptionsT(ACTIVATIONS.RELU_N1_TO_1))
    net.op("MUL", [x, net.constant(F32(0.3))], "mul", shape, schema.MulOptionsT(ACTIVATIONS.RELU))
    net.op("LESS", [x, net.op("ABS", [net.constant(noise(3))], "abs", [3])], "less", shape, dtype="bool")
    flat = net.op("RESHAPE", [x, net.constant(I32([8, 5, 3]))], "flat", [8, 5, 3])
    net.op("MAXIMUM", [flat, net.constant(noise(3))], "max", [8, 5, 3])
    scanned = Scanned(net.save(tmp_path))
    assert (scanned.cases["add"].layout, scanned.cases["add"].activation) == ("NHWC", "relu6")
    check(scanned, [noise(*shape)], 6)


def test_quantization_is_kept(tmp_path):
    net, shape = Net(), [1, 6, 6, 8]
    x, codes = net.input("x", shape, "int8", (0.05, -3)), RANDOM.integers(-128, 128, (2, *shape), np.int8)
    other = net.constant(codes[1], (0.021, 40))
    net.op("ADD", [x, other], "add", shape, schema.AddOptionsT(ACTIVATIONS.RELU6), "int8", (0.04, -100))
    nearest = schema.ResizeNearestNeighborOptionsT()
    size = net.constant(I32([12, 9]))
    net.op("RESIZE_NEAREST_NEIGHBOR", [x, size], "up", [1, 12, 9, 8], nearest, "int8", (0.05, -3))
    scanned = Scanned(net.save(tmp_path))
    assert scanned.cases["add"].to_dict()["output_quant"] == {"scale": float(F32(0.04)), "zero_point": -100}
    check(scanned, [codes[0]], 2)


def test_dynamic_shapes_and_computed_sizes_come_from_a_run(tmp_path):
    net = Net()
    x = net.input("x", [1, -1, -1, 2])
    whole = net.op("SHAPE", [x], "whole", [4], schema.ShapeOptionsT(schema.TensorType.INT32), "int32")
    lengths = net.op(
        "SLICE", [whole, net.constant(I32([1])), net.constant(I32([2]))], "hw", [2], dtype="int32"
    )
    size = net.op("MUL", [lengths, net.constant(I32(3))], "size", [2], schema.MulOptionsT(), "int32")
    up = net.op("RESIZE_BILINEAR", [x, size], "up", [1, -1, -1, 2], schema.ResizeBilinearOptionsT())
    net.op("ADD", [up, up], "sum", [1, -1, -1, 2], schema.AddOptionsT())
    path = net.save(tmp_path)
    with pytest.raises(UserError, match="--shape x=1xNxNx2"):
        Scanned(path)
    scanned = Scanned(path, ["x=1x4x5x2"])
    assert scanned.cases["sum"].output_shape() == (1, 2, 12, 15)
    check(scanned, [noise(1, 4, 5, 2)], 3)


def test_an_open_batch_keeps_its_stored_length(tmp_path):
    net = Net()
    x = net.input("x", [-1, 3])
    net.op("ADD", [x, x], "sum", [-1, 3], schema.AddOptionsT())
    scanned = Scanned(net.save(tmp_path))
    assert scanned.only.output_shape() == (1, 3)
    assert "stored batch of 1" in scanned.reading.notes[0]


def test_a_second_subgraph_is_scanned(tmp_path):
    net, other = Net(), Net()
    net.op("ABS", [net.input("x", [2])], "abs", [2])
    other.op("POW", [other.input("a", [5]), other.input("b", [5])], "pow", [5])
    other.graph.operators[0].opcodeIndex += len(net.model.operatorCodes)
    net.model.operatorCodes += other.model.operatorCodes
    net.model.subgraphs.append(other.graph)
    assert Scanned(net.save(tmp_path)).cases["1/pow"].operation == "pow"


def test_a_node_that_no_case_states_is_listed_with_why(tmp_path):
    net, shape = Net(), [1, 2, 2, 2]
    x, codes = net.input("x", shape), net.input("codes", shape, "int8", (0.5, 0))
    net.op("ADD", [net.op("CUSTOM", [x], "custom", [-1]), x], "after", shape, schema.AddOptionsT())
    net.op("ADD", [x, x], "tanh", shape, schema.AddOptionsT(ACTIVATIONS.TANH))
    net.op("ADD", [x, x], "misshapen", [7], schema.AddOptionsT())
    net.op("MAXIMUM", [codes, codes], "rescaled", shape, None, "int8", (0.25, 0))
    net.op("RESIZE_BILINEAR", [x, net.input("size", [2], "int32")], "fed", shape)
    both = schema.ResizeBilinearOptionsT(alignCorners=True, halfPixelCenters=True)
    net.op("RESIZE_BILINEAR", [x, net.constant(I32([2, 2]))], "both", shape, both)
    expected = {
        "custom": "custom op",
        "after": "did not run",
        "tanh": "TANH",
        "misshapen": "gives it shape [7]",
        "rescaled": "quantized differently",
        "fed": "--input",
        "both": "refuses",
    }
    scanned = Scanned(net.save(tmp_path))
    assert not scanned.cases
    assert [name for name, reason in expected.items() if reason not in scanned.reasons[name]] == []

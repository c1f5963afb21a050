"""ncnn's Interp and adaptive average pooling as case entries."""

from dataclasses import asdict

from conformance.api import Unsupported
from conformance.formats.ncnn.layers import ADAPTIVE_AVERAGE_POOLING, FROM_INPUTS, INTERP
from conformance.formats.ncnn.reading.blobs import Blobs, Shape
from conformance.formats.ncnn.reading.text import Layer
from conformance.formats.nodes import Entry

POOLED_AXES = {"Pooling1D": ("w",), "Pooling": ("h", "w"), "Pooling3D": ("d", "h", "w")}


def interp_entry(layer: Layer, blobs: Blobs) -> Entry:
    shape = blobs.shape(layer.inputs[0])
    if len(shape) == 2:
        shape = [*shape, 1, 1]  # Each element of a vector becomes a channel.
    if len(shape) > 4:
        raise Unsupported("Interp takes at most three axes")
    # An input of two axes has only its width resized.
    last = slice(2 - len(shape), None)
    size = [layer.integer("output_height"), layer.integer("output_width")]
    if layer.integer("dynamic_target_size") or layer.has("size_expr"):
        target: Entry = {"size": blobs.shape(layer.outputs[0])[last]}
    elif all(size):
        target = {"size": size[last]}
    else:
        target = {"scale": [layer.number("height_scale", 1), layer.number("width_scale", 1)][last]}
    return _entry(layer, blobs, shape) | _convention(layer) | target


def _convention(layer: Layer) -> Entry:
    method = {"resize_type": layer.integer("resize_type")}
    aligned = method | {"align_corner": 1}
    # Nearest has no aligned form, and ignores the flag.
    if layer.integer("align_corner") and aligned in INTERP.values():
        method = aligned
    for convention, parameters in INTERP.items():
        if parameters == method:
            return {key: value for key, value in asdict(convention).items() if value is not None}
    raise Unsupported(f"ncnn has no resize_type {method['resize_type']}")


def is_adaptive_average(layer: Layer) -> bool:
    if layer.kind not in POOLED_AXES or layer.integer("global_pooling"):
        return False
    return all(layer.integer(name) == value for name, value in ADAPTIVE_AVERAGE_POOLING.items())


def pooling_entry(layer: Layer, blobs: Blobs) -> Entry:
    shape, axes = blobs.shape(layer.inputs[0]), POOLED_AXES[layer.kind]
    if len(shape) != len(axes) + 2:
        raise Unsupported(f"{layer.kind} takes {len(axes) + 1} axes")
    given = [layer.integer(f"out_{axis}", layer.integer("out_w")) for axis in axes]
    size = [own if length == FROM_INPUTS else length for length, own in zip(given, shape[2:], strict=True)]
    return _entry(layer, blobs, shape) | {"mode": "adaptive", "size": size}


def _entry(layer: Layer, blobs: Blobs, shape: Shape) -> Entry:
    return {"op": "resize", "dtype": "float32", "inputs": [blobs.operand(layer.inputs[0], shape)]}

"""Interpolate of opsets 1, 4 and 11, and AdaptiveAvgPool, as case entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from conformance.api import Unsupported
from conformance.formats.nodes import Entry, as_typed, without_own_dtype
from conformance.formats.openvino.operations import INTERPOLATE_ATTRIBUTES, INTERPOLATE_MODES
from conformance.formats.openvino.reading.tensors import Operation, Tensors

_AXES_INPUT = {"opset4": 3, "opset11": 2}


def pooling_entry(operation: Operation, tensors: Tensors) -> Entry:
    size = tensors.value(operation.input_value(1)).tolist()
    return _entry(operation, tensors) | {"mode": "adaptive", "size": size}


def interpolate_entry(operation: Operation, tensors: Tensors) -> Entry:
    entry, given = _entry(operation, tensors), operation.get_attributes()
    shape, version = entry["inputs"][0]["shape"], operation.get_type_info().version_id
    if any(given["pads_begin"]) or any(given["pads_end"]):
        raise Unsupported("it pads its input")
    ports = operation.input_values()
    if version == "opset1":
        given, axes = _as_opset_4(given, len(shape)), sorted(given["axes"])
    elif len(ports) > _AXES_INPUT[version]:
        axes = [axis % len(shape) for axis in tensors.value(ports[-1]).tolist()]
    else:
        axes = list(range(len(shape)))

    if given["shape_calculation_mode"] == "sizes":
        key, targets, unchanged = "size", tensors.value(ports[1]).tolist(), shape
    else:
        scales = tensors.value(ports[2 if version == "opset4" else 1])
        key, targets, unchanged = "scale", list(map(as_typed, scales.tolist())), [1] * len(shape)
    by_axis = dict(zip(axes, targets, strict=False))
    changed = {
        axis: target / unchanged[axis] for axis, target in by_axis.items() if target != unchanged[axis]
    }
    # The batch and the channels count only where they change.
    entry["axes"] = [axis for axis in axes if axis >= 2 or axis in changed] or axes
    entry[key] = [by_axis[axis] for axis in entry["axes"]]
    return entry | _sampling(given, list(changed.values()), entry["dtype"])


def _entry(operation: Operation, tensors: Tensors) -> Entry:
    image = tensors.operand(operation.input_value(0))
    return {"op": "resize", "dtype": image["dtype"], "inputs": without_own_dtype([image], image["dtype"])}


def _sampling(given: Mapping[str, Any], scales: Sequence[float], dtype: str) -> Entry:
    """The keys that say how the op samples. `scales` are those of the axes that change."""
    fixed, stated = INTERPOLATE_MODES[given["mode"]]
    keys = fixed | {key: given[INTERPOLATE_ATTRIBUTES[key]] for key in stated}
    if "cubic_a" in keys:
        keys["cubic_a"] = as_typed(keys["cubic_a"])
    if keys.get("rounding") == "simple":
        shrinking = {scale < 1 for scale in scales}
        if len(shrinking) > 1:
            raise Unsupported("nearest_mode simple rounds up on its shrunk axis and down on its enlarged one")
        keys["rounding"] = "ceil" if any(shrinking) else "floor"
    if given["mode"] == "bicubic_pillow" and dtype in ("uint8", "int8"):
        keys["intermediate"] = "clamped"
    return keys


def _as_opset_4(given: Mapping[str, Any], rank: int) -> dict[str, Any]:
    """Opset 1 names no coordinate rule. These are the attributes that OpenVINO itself converts it to."""
    mode = given["mode"]
    if mode not in ("nearest", "linear", "linear_onnx", "cubic") or rank > 5:
        raise Unsupported(f"OpenVINO does not run mode {mode} on {rank} axes")
    if given["align_corners"]:
        rule = "align_corners"
    elif mode.startswith("linear") and (rank, sorted(given["axes"])) != (4, [2, 3]):
        rule = "half_pixel"
    else:
        rule = "asymmetric"
    return {
        "mode": "linear_onnx" if mode == "linear" and rank < 5 else mode,
        "shape_calculation_mode": "sizes",
        "coordinate_transformation_mode": rule,
        "nearest_mode": "simple",
        "antialias": given["antialias"],
        "cube_coeff": -0.75,
    }

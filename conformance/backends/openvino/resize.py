"""Resize as Interpolate-11, or as AdaptiveAvgPool-8."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from conformance.api import Unsupported
from conformance.backends.openvino.model import ModelSource
from conformance.core.call import Call
from conformance.core.tensors import FLOATS, Array, layout_axes
from conformance.formats.common.one_type import require_one_type
from conformance.formats.openvino.operations import (
    INTERPOLATE_ATTRIBUTES,
    INTERPOLATE_COORDINATES,
    INTERPOLATE_MODES,
    LINEAR_ONNX_AXES,
    PILLOW_AXES,
)
from conformance.reference.resize.spec import ResizeSpec

_KEYS = (
    "mode", "size", "scale", "axes", "coordinates", "roi", "rounding", "border", "border_value",
    "cubic_a", "lobes", "antialias", "aspect", "scale_from", "intermediate",
)  # fmt: skip


def calls(spec: ResizeSpec, inputs: Sequence[Array]) -> Iterator[Call]:
    require_one_type(spec, _KEYS)
    [x], model = inputs, ModelSource()
    image = model.case_input(spec, 0, x, x.shape)
    if spec["aspect"] != "stretch":
        raise Unsupported("has no aspect policy")
    if spec["dtype"] == "bool":
        raise Unsupported("Interpolate takes numbers, not bool")
    axes = [layout_axes(x.ndim, spec["layout"]).index(axis) for axis in spec["axes"]]
    if spec["size"]:
        kind, dtype, target = "sizes", "int64", f"np.int64({spec['size']})"
    else:
        kind, dtype, target = "scales", "float32", f"np.float32({spec['scale']})"
    if "before" in spec:
        target = model.parameter([len(axes)], dtype, f"ov.Tensor({target})")

    if spec["mode"] == "adaptive":
        if axes != list(range(2, x.ndim)) or x.ndim > 5 or spec["scale"] or spec["dtype"] not in FLOATS:
            raise Unsupported("AdaptiveAvgPool takes floats, and the sizes of 1 to 3 channels-first axes")
        yield model.call("AdaptiveAvgPool", f"ops.adaptive_avg_pool({image}, {target})", spec["dtype"])
        return
    modes = [*_modes(spec, x.ndim, sorted(axes)), *_pillow_modes(spec, x.ndim, sorted(axes))]
    if not modes:
        raise _declined(spec)
    for mode in modes:
        keywords = "".join(f", {key}={value!r}" for key, value in _attributes(spec, mode).items())
        node = f"ops.interpolate({image}, {target}, {mode!r}, {kind!r}{keywords}, axes=np.int64({axes}))"
        yield model.call(mode, node, spec["dtype"])


def _attributes(spec: ResizeSpec, mode: str) -> dict[str, Any]:
    keys: dict[str, Any] = {**spec, "cubic_a": float(spec["cubic_a"])}
    return {INTERPOLATE_ATTRIBUTES[key]: keys[key] for key in INTERPOLATE_MODES[mode].stated}


def _declined(spec: ResizeSpec) -> Unsupported:
    keys = ("coordinates", "border", "scale_from", "intermediate")
    stated = ", ".join(f"{key} {spec.get(key)}" for key in keys if key in spec)
    mode = f"antialiased {spec['mode']}" if spec["antialias"] else spec["mode"]
    return Unsupported(f"has no {mode} with {stated}")


def _modes(spec: ResizeSpec, rank: int, axes: list[int]) -> Iterator[str]:
    """Yields each `mode` of Interpolate that computes the case."""
    mode, border, antialias = spec["mode"], spec["border"], spec["antialias"]
    if spec["coordinates"] not in INTERPOLATE_COORDINATES or "intermediate" in spec:
        return
    if "scale_from" in spec and not _has_whole_lengths(spec):
        return
    replicates, excludes = border in ("replicate", "undefined"), border in ("exclude", "undefined")
    if mode == "nearest":
        yield "nearest"
    if mode == "linear" and replicates and not antialias and axes in LINEAR_ONNX_AXES.get(rank, ()):
        yield "linear_onnx"
    # Without antialias, dropping the tap outside is replicating, until both taps are outside.
    same_borders = not antialias and spec["coordinates"] != "tf_half_pixel_for_nn"
    if mode == "linear" and (excludes or (replicates and same_borders)):
        yield "linear"
    if mode == "cubic" and replicates and not antialias:
        yield "cubic"


def _pillow_modes(spec: ResizeSpec, rank: int, axes: list[int]) -> Iterator[str]:
    """As in Pillow, the step comes from the lengths, and 8-bit values saturate between the passes."""
    if not spec["antialias"] or spec["border"] not in ("exclude", "undefined"):
        return
    if spec["coordinates"] != "half_pixel" or axes not in PILLOW_AXES.get(rank, ()):
        return
    if "scale_from" not in spec and not _has_whole_lengths(spec):
        return
    if spec["mode"] == "linear":
        yield "bilinear_pillow"
    if spec["mode"] == "cubic" and ("intermediate" in spec) == (spec["dtype"] in ("uint8", "int8")):
        yield "bicubic_pillow"


def _has_whole_lengths(spec: ResizeSpec) -> bool:
    """Whether the scale and the ratio of the lengths are one number."""
    lengths = [spec["inputs"][0]["shape"][axis] for axis in spec["axes"]]
    return not any(
        n * Fraction(str(scale)) % 1 for n, scale in zip(lengths, spec["scale"] or (), strict=False)
    )

"""What the models share: the axes of a case, and the case with fewer of them."""

from typing import cast

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import Array
from conformance.reference.resize.coordinates import Axis, line, resized_axes
from conformance.reference.resize.lengths import targets
from conformance.reference.resize.spec import ResizeSpec


def axes_of(answer: Answer, output_shape: tuple[int, ...] | None = None) -> dict[int, Axis]:
    spec, shape = answer.spec, answer.trial.inputs[0].shape
    require(output_shape or answer.judgement.violation != "shape")
    lengths = [shape[number] for number in spec["axes"]]
    wanted = targets(lengths, spec["size"], spec["scale"], spec["aspect"], spec.get("length_rounding"))
    return resized_axes(cast(ResizeSpec, spec), shape, output_shape or answer.output.shape, wanted)


def resizing_only(answer: Answer, axes: dict[int, Axis]) -> Answer:
    """As an answer to the case that resizes these axes, and copies the others."""
    unset = dict.fromkeys(("size", "scale", "aspect", "roi", "length_rounding", "scale_from"))
    if not axes:
        copying = {"mode": "nearest", "coordinates": "asymmetric", "rounding": "floor", "step_bits": None}
        return answer.to_case(**unset | copying | {"scale": [1] * len(answer.spec["axes"])})
    changes: dict[str, object] = {"axes": list(axes), "size": [axis.output_length for axis in axes.values()]}
    if any(axis.length * axis.scale != axis.output_length for axis in axes.values()):
        changes = {"axes": list(axes), "scale": [float(axis.scale) for axis in axes.values()]}
        default_rounding = "floor" if answer.spec["scale"] else "half_up"
        changes["length_rounding"] = answer.spec.get("length_rounding", default_rounding)
    if answer.spec["roi"]:
        changes["roi"] = [axis.roi[end] for end in (0, 1) for axis in axes.values() if axis.roi]
    return answer.to_case(**unset | changes)


def coordinates_of(axis: Axis) -> Array:
    step, start = line(axis)
    return np.arange(axis.output_length) * float(step) + float(start)


def along_axis(values: Array, number: int, rank: int) -> Array:
    return values.reshape(-1, *[1] * (rank - number - 1))


def float32_coordinates(axis: Axis) -> Array:
    outputs, step = np.arange(axis.output_length, dtype=np.float32), np.float32(float(line(axis)[0]))
    half = np.float32(0.5 if "half_pixel" in axis.rule else 0)
    return (outputs + half) * step - half

"""Faults in where a resize samples."""

from fractions import Fraction

import numpy as np

from conformance.core.judging.trial import Trial
from conformance.core.op.answer import Answer, require
from conformance.core.tensors import Array
from conformance.ops.resize.wrong_answers.axes import along_axis, axes_of, coordinates_of, resizing_only
from conformance.reference.formats import HALF_TYPES, comparable


def unchanged_axes_copied(answer: Answer) -> Array:
    axes = axes_of(answer)
    changed = {number: axis for number, axis in axes.items() if axis.length != axis.output_length}
    require(len(changed) < len(axes))
    return resizing_only(answer, changed).passing()


def size_as_float32_scale(answer: Answer) -> Array:
    """Each length is passed as a float32 scale. Where that is rounded down, the output may be one short."""
    require(answer.judgement.violation == "shape" and not answer.spec["roi"])
    axes = axes_of(answer, answer.trial.case.output_shape())
    scales = [float(np.float32(axis.output_length / axis.length)) for axis in axes.values()]
    unset = dict.fromkeys(("size", "aspect", "length_rounding", "scale_from"))
    return answer.to_case(**unset, axes=list(axes), scale=scales).passing()


def doubled_axes_repeated(answer: Answer) -> Array:
    axes = axes_of(answer)
    require(any(axis.output_length == 2 * axis.length for axis in axes.values()))
    for number, axis in axes.items():
        if axis.output_length in (axis.length, 2 * axis.length):
            axes[number] = axis._replace(scale=Fraction(axis.output_length, axis.length))
    return resizing_only(answer, axes).passing()


def reduced_to_two_flags(answer: Answer) -> Array:
    return by_two_flags(answer).passing()


def by_two_flags(answer: Answer) -> Answer:
    """Only what align_corners and half_pixel_centers can say is left of the case."""
    rule = answer.spec["coordinates"]
    if rule in ("half_pixel", "pytorch_half_pixel", "tf_half_pixel_for_nn"):
        sampling = {"coordinates": "half_pixel", "rounding": "round_prefer_ceil"}
    elif rule == "align_corners":
        sampling = {"rounding": "round_prefer_ceil"}
    else:
        sampling = {"coordinates": "asymmetric", "rounding": "floor"}
    return answer.to_case(**sampling, antialias=False, border="replicate", scale_from="lengths")


def stops_short_of_the_edge(answer: Answer) -> Array:
    """A sample at or past the last row or column is taken 1e-6 before it, as nearly as float32 can say."""
    source, axes, found = answer.trial.inputs[0], axes_of(answer), answer.nowhere()
    if answer.spec["mode"] != "linear" or source.ndim not in (3, 4):
        return found
    for chosen in ([2], [3], [2, 3]) if source.ndim == 4 else ([2],):
        blended, at_edges = source.astype(np.float64), ~answer.nowhere()
        for number in chosen:
            rows, last = np.moveaxis(blended, number, 0), np.float32(source.shape[number] - 1)
            if last:
                rows[-1] += float(last - (last - np.float32(1e-6))) * (rows[-2] - rows[-1])
            samples = coordinates_of(axes[number]) if number in axes else np.arange(len(rows))
            at_edges &= along_axis(samples > last - 1e-5, number, source.ndim)
        found |= at_edges & _answers_for(answer, blended)
    return found


def _answers_for(answer: Answer, source: Array) -> Array:
    """Where the output is right for this input, which is in float64 and may lie between two codes."""
    if answer.output.dtype.kind not in "iu":
        held = source.astype(np.result_type(comparable(answer.output), np.float32))
        return answer.to_case([held], output_dtype=answer.trial.case.result_dtype).passing()
    exact = Trial(answer.trial.case, [source]).expectation().at(answer.output.shape).exact
    # Four float32 roundings, of the largest value on the output's scale.
    return answer.is_near(exact, 2.0**-22 * np.abs(exact).max())


def nearest_step_too_long(answer: Answer) -> Array:
    require(answer.spec["mode"] == "nearest" and answer.output.dtype == answer.trial.inputs[0].dtype)
    values = answer.trial.inputs[0]
    for number, axis in axes_of(answer).items():
        step = (axis.length << 16) // axis.output_length + 1
        values = np.take(values, np.arange(axis.output_length) * step >> 16, number, mode="clip")
    return answer.equals(values)


def reads_past_the_end(answer: Answer) -> Array:
    """An output that is sampled a whole element or more past the end of an axis may hold anything."""
    stray = answer.nowhere()
    for number, axis in axes_of(answer).items():
        stray |= along_axis(coordinates_of(axis) >= axis.length, number, stray.ndim)
    return stray


def nearest_positions_in_half_type(answer: Answer) -> Array:
    """The index, the step and their product are each held in the image's own type."""
    picked, rule = answer.trial.inputs[0], answer.spec["coordinates"]
    require(answer.spec["mode"] == "nearest" and picked.dtype.name in HALF_TYPES and not answer.spec["roi"])
    half = picked.dtype.type
    for number, axis in axes_of(answer).items():
        corners = rule == "align_corners" and axis.output_length > 1
        step = half((axis.length - corners) / (axis.output_length - corners))
        indices = np.arange(axis.output_length, dtype=np.float32).astype(half)
        places = (indices + half(0.5 * ("half_pixel" in rule))) * step
        places = np.minimum(np.floor(places.astype(np.float64) + 0.5 * corners), float(half(axis.length - 1)))
        picked = picked.take(places.astype(np.int64), number, mode="clip")
    return answer.equals(picked)


def step_in_ten_bits(answer: Answer) -> Array:
    """The kernel knows the lengths only, so this also holds for a case that gives a scale."""
    require(answer.judgement.violation != "shape")
    size = [answer.output.shape[number] for number in answer.spec["axes"]]
    unset = dict.fromkeys(("scale", "scale_from", "aspect", "length_rounding", "same_length"))
    # The kernel has one half-pixel rule, which also serves the variants of that rule.
    rule = "half_pixel" if "half_pixel" in answer.spec["coordinates"] else answer.spec["coordinates"]
    kernel = {"coordinates": rule, "step_bits": 10, "antialias": False, "border": "replicate"}
    return answer.to_case(size=size, **kernel, **unset).passing()

"""Faults in where a resize samples, and with what weights."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import cast

import numpy as np

from conformance.core.judging.trial import Trial
from conformance.core.op.answer import Answer, FaultModel, require
from conformance.core.tensors import Array, layout_axes
from conformance.reference.formats import HALF_TYPES, comparable
from conformance.reference.resize.coordinates import Axis, line, resized_axes
from conformance.reference.resize.filters import named_filter
from conformance.reference.resize.lengths import targets
from conformance.reference.resize.spec import ResizeSpec

# What float32 weights and sums may stray by, as a share of the magnitudes that are summed.
_ROUNDING = 2.0**-19
_TABLE_STEPS = 1024

Taps = tuple[Array, Array]
"""The input positions that each output reads, and their weights: two arrays of [outputs, taps]."""


def _axes(answer: Answer, output_shape: tuple[int, ...] | None = None) -> dict[int, Axis]:
    spec, shape = answer.spec, answer.trial.inputs[0].shape
    require(output_shape or answer.judgement.violation != "shape")
    lengths = [shape[number] for number in spec["axes"]]
    wanted = targets(lengths, spec["size"], spec["scale"], spec["aspect"], spec.get("length_rounding"))
    return resized_axes(cast(ResizeSpec, spec), shape, output_shape or answer.output.shape, wanted)


def _resizing_only(answer: Answer, axes: dict[int, Axis]) -> Answer:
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


def unchanged_axes_copied(answer: Answer) -> Array:
    axes = _axes(answer)
    changed = {number: axis for number, axis in axes.items() if axis.length != axis.output_length}
    require(len(changed) < len(axes))
    return _resizing_only(answer, changed).passing()


def size_as_float32_scale(answer: Answer) -> Array:
    """Each length is passed as a float32 scale. Where that is rounded down, the output may be one short."""
    require(answer.judgement.violation == "shape" and not answer.spec["roi"])
    axes = _axes(answer, answer.trial.case.output_shape())
    scales = [float(np.float32(axis.output_length / axis.length)) for axis in axes.values()]
    unset = dict.fromkeys(("size", "aspect", "length_rounding", "scale_from"))
    return answer.to_case(**unset, axes=list(axes), scale=scales).passing()


def doubled_axes_repeated(answer: Answer) -> Array:
    axes = _axes(answer)
    require(any(axis.output_length == 2 * axis.length for axis in axes.values()))
    for number, axis in axes.items():
        if axis.output_length in (axis.length, 2 * axis.length):
            axes[number] = axis._replace(scale=Fraction(axis.output_length, axis.length))
    return _resizing_only(answer, axes).passing()


def only_height_and_width(answer: Answer) -> Array:
    axes = _axes(answer, answer.trial.case.output_shape())
    as_image = _resizing_only(answer, {number: axes[number] for number in axes if number in (2, 3)})
    return np.asarray(as_image.passing() | stops_short_of_the_edge(as_image))


def only_height_and_width_by_two_flags(answer: Answer) -> Array:
    return only_height_and_width(_by_two_flags(answer))


def reduced_to_two_flags(answer: Answer) -> Array:
    return _by_two_flags(answer).passing()


def _by_two_flags(answer: Answer) -> Answer:
    """Only what align_corners and half_pixel_centers can say is left of the case."""
    rule = answer.spec["coordinates"]
    if rule in ("half_pixel", "pytorch_half_pixel", "tf_half_pixel_for_nn"):
        sampling = {"coordinates": "half_pixel", "rounding": "round_prefer_ceil"}
    elif rule == "align_corners":
        sampling = {"rounding": "round_prefer_ceil"}
    else:
        sampling = {"coordinates": "asymmetric", "rounding": "floor"}
    return answer.to_case(**sampling, antialias=False, border="replicate", scale_from="lengths")


def real_fill_taken_for_a_code(answer: Answer) -> Array:
    require(answer.spec["roi"] and "output_quant" in answer.spec)
    quant, code = answer.spec["output_quant"], answer.spec.get("extrapolation_value", 0)
    real = np.float32(quant["scale"] * (code - quant["zero_point"]))
    misread = real.astype(np.int64).astype(answer.output.dtype)
    return np.asarray(answer.to_case(extrapolation_value=int(misread)).passing() & answer.equals(misread))


def volume_taken_for_image(answer: Answer) -> Array:
    """Only the first row of each channel is written. The rest is uninitialised, and may hold anything."""
    source, width = answer.trial.inputs[0], answer.trial.case.output_shape()[-1]
    require(source.ndim == 5 and answer.output.shape == (*source.shape[:2], 1, width, source.shape[4]))
    batch, channels, depth, height, _ = source.shape
    written = answer.output.reshape(batch, channels, 1, -1)[..., :width]
    # Some kernels step from row to row by the volume's own strides, and others by the image's.
    strided = source.reshape(batch, channels, depth, -1)[..., :height]
    packed = source.reshape(batch, channels, -1)[..., : depth * height].reshape(strided.shape)
    found, resampled = ~answer.nowhere(), np.zeros(written.shape, bool)
    for images in (strided, packed):
        as_images = replace(
            answer.to_case([images], axes=[2, 3], size=[1, width], scale=None), output=written
        )
        resampled |= as_images.passing() | stops_short_of_the_edge(as_images)
    found.reshape(batch, channels, 1, -1)[..., :width] = resampled
    return found


def first_column_only(answer: Answer) -> Array:
    """Of four stored axes, only index 0 of the first and the third is written. The rest may hold anything."""
    source = answer.trial.inputs[0]
    require(source.ndim == 4)
    axes, found = _axes(answer), ~answer.nowhere()
    _, second, third, _ = layout_axes(4, answer.trial.case.layout)
    require(second in axes and axes[second].length != axes[second].output_length)
    written = tuple(slice(1) if axis in (0, third) else slice(None) for axis in range(4))
    column = replace(answer.to_case([source[written]]), output=answer.output[written])
    resized = {number: axis for number, axis in axes.items() if number not in (0, third)}
    found[written] = _resizing_only(column, resized).passing()
    return found


def first_slice_only(answer: Answer) -> Array:
    """Of three axes, the first is not resampled. Only its index 0 is written; the rest may hold anything."""
    source, axes, found = answer.trial.inputs[0], _axes(answer), ~answer.nowhere()
    require(source.ndim == 3 and len(axes) > 1 and 0 in axes and axes[0].length != axes[0].output_length)
    first = replace(answer.to_case([source[:1]]), output=answer.output[:1])
    others = _resizing_only(first, {number: axis for number, axis in axes.items() if number != 0})
    found[:1] = others.passing()
    return found


def stops_short_of_the_edge(answer: Answer) -> Array:
    """A sample at or past the last row or column is taken 1e-6 before it, as nearly as float32 can say."""
    source, axes, found = answer.trial.inputs[0], _axes(answer), answer.nowhere()
    if answer.spec["mode"] != "linear" or source.ndim not in (3, 4):
        return found
    for chosen in ([2], [3], [2, 3]) if source.ndim == 4 else ([2],):
        blended, at_edges = source.astype(np.float64), ~answer.nowhere()
        for number in chosen:
            rows, last = np.moveaxis(blended, number, 0), np.float32(source.shape[number] - 1)
            if last:
                rows[-1] += float(last - (last - np.float32(1e-6))) * (rows[-2] - rows[-1])
            samples = _coordinates(axes[number]) if number in axes else np.arange(len(rows))
            at_edges &= _along(samples > last - 1e-5, number, source.ndim)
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


def _coordinates(axis: Axis) -> Array:
    step, start = line(axis)
    return np.arange(axis.output_length) * float(step) + float(start)


def _along(values: Array, number: int, rank: int) -> Array:
    return values.reshape(-1, *[1] * (rank - number - 1))


def _filtered(values: Array, taps: dict[int, Taps], clamped: bool = False) -> Array:
    """The last axis first. `clamped` holds each pass to the range of uint8."""
    for number, (positions, weights) in reversed(taps.items()):
        terms = [
            np.take(values, positions[:, tap], number, mode="clip")
            * _along(weights[:, tap], number, values.ndim)
            for tap in range(positions.shape[1])
        ]
        values = np.clip(sum(terms), 0, 255) if clamped else np.asarray(sum(terms))
    return values


def _is_filtered_by(answer: Answer, taps_of: Callable[[Axis], Taps], steps: float = 0) -> Array:
    """`steps` is what an integer kernel's own rounding may add."""
    require(answer.spec["inputs"][0].get("quant") == answer.spec.get("output_quant"))
    source = answer.trial.inputs[0].astype(np.float64)
    taps = {number: taps_of(axis) for number, axis in _axes(answer).items()}
    unweighted = {number: (positions, np.ones(positions.shape)) for number, (positions, _) in taps.items()}
    count = np.prod([positions.shape[1] for positions, _ in taps.values()])
    reach = _ROUNDING * _filtered(np.abs(source), unweighted) / np.sqrt(count)
    return answer.is_near(_filtered(source, taps, "intermediate" in answer.spec), reach + steps)


def _weights(answer: Answer, distances: Array) -> Array:
    kernel = named_filter(answer.spec["mode"], answer.spec["cubic_a"], answer.spec["lobes"])
    return np.where(np.abs(distances) < kernel.radius, kernel.shape(np.abs(distances)), 0)


def _normalized(positions: Array, weights: Array, length: int) -> Taps:
    weights = np.where((positions >= 0) & (positions < length), weights, 0)
    return positions, weights / weights.sum(axis=1, keepdims=True)


def _float32_coordinates(axis: Axis) -> Array:
    outputs, step = np.arange(axis.output_length, dtype=np.float32), np.float32(float(line(axis)[0]))
    half = np.float32(0.5 if "half_pixel" in axis.rule else 0)
    return (outputs + half) * step - half


def seven_bit_weights(answer: Answer) -> Array:
    source, axes = answer.trial.inputs[0], _axes(answer)
    require(answer.spec["mode"] == "linear" and source.dtype == answer.output.dtype == np.uint8)
    require(len(axes) <= 2)
    values = source.astype(np.int64) << 7
    for number, axis in reversed(axes.items()):
        centres = _float32_coordinates(axis)
        weights = ((centres - np.floor(centres)) * 2**7).astype(np.int64)
        before, after = (
            np.take(values, ends.astype(np.int64), number, mode="clip")
            for ends in (np.floor(centres), np.ceil(centres))
        )
        values = before + np.trunc((after - before) / 2**7).astype(np.int64) * _along(
            weights, number, source.ndim
        )
    return answer.equals((values + 2**6) >> 7)


def nearest_step_too_long(answer: Answer) -> Array:
    require(answer.spec["mode"] == "nearest" and answer.output.dtype == answer.trial.inputs[0].dtype)
    values = answer.trial.inputs[0]
    for number, axis in _axes(answer).items():
        step = (axis.length << 16) // axis.output_length + 1
        values = np.take(values, np.arange(axis.output_length) * step >> 16, number, mode="clip")
    return answer.equals(values)


def reads_past_the_end(answer: Answer) -> Array:
    """An output that is sampled a whole element or more past the end of an axis may hold anything."""
    stray = answer.nowhere()
    for number, axis in _axes(answer).items():
        stray |= _along(_coordinates(axis) >= axis.length, number, stray.ndim)
    return stray


def weights_from_a_table(answer: Answer) -> Array:
    require(answer.spec["mode"] == "cubic")

    def taps(axis: Axis) -> Taps:
        centres = _float32_coordinates(axis)
        whole = np.floor(centres)
        fractions = np.rint((centres - whole) * _TABLE_STEPS).astype(np.float64) / _TABLE_STEPS
        positions = whole.astype(np.int64)[:, None] + np.arange(-1, 3)
        weights = _weights(answer, fractions[:, None] - np.arange(-1, 3))
        if answer.spec["border"] == "exclude":
            return _normalized(positions, weights, axis.length)
        return positions, weights

    return _is_filtered_by(answer, taps)


def _windows(answer: Answer, axis: Axis) -> Taps:
    """Centred on (x + 0.5) * step whatever the coordinate rule, and starting inside the input."""
    # The kernels for float64 hold their step in float64, and all others in float32.
    held = np.float64 if answer.output.dtype == np.float64 else np.float32
    step = float(held(float(line(axis)[0])))
    stretch = max(step, 1) if answer.spec["antialias"] else 1
    radius = named_filter(answer.spec["mode"], answer.spec["cubic_a"], answer.spec["lobes"]).radius * stretch
    centres = ((np.arange(axis.output_length) + 0.5) * step).astype(held).astype(np.float64)
    starts = np.maximum(centres - radius + 0.5, 0).astype(np.int64)
    positions = starts[:, None] + np.arange(2 * int(np.ceil(radius)) + 1)
    return _normalized(
        positions, _weights(answer, (positions + 0.5 - centres[:, None]) / stretch), axis.length
    )


def corners_at_pixel_centres(answer: Answer) -> Array:
    require(answer.spec["mode"] in ("linear", "cubic"))
    # A uint8 image is rounded between the passes, and a cubic's weights have magnitudes that add up to 1.25.
    steps = 0.65 if answer.output.dtype == np.uint8 else 0
    source = answer.trial.inputs[0]
    # A NaN or an infinity shows in the outputs whose windows hold it, if only with a weight of zero.
    windows = {number: _windows(answer, axis) for number, axis in _axes(answer).items()}
    spoilt = ~np.isfinite(_filtered(source.astype(np.float64), windows)) & ~np.isfinite(answer.output)
    finite = replace(answer, trial=Trial(answer.trial.case, [np.nan_to_num(source, posinf=0, neginf=0)]))
    return np.asarray(spoilt | _is_filtered_by(finite, lambda axis: _windows(answer, axis), steps))


def first_row_repeated(answer: Answer) -> Array:
    require(
        answer.output.ndim > 2 and answer.output.shape[-1] == 1 and answer.judgement.violation == "values"
    )
    return np.asarray(answer.equals(answer.output[..., :1, :]) & answer.passing()[..., :1, :])


def written_channels_last(answer: Answer) -> Array:
    """The memory of a channels-first output is filled as if it were channels-last."""
    require(answer.output.ndim > 2)
    batch, channels, *lengths = answer.output.shape
    meant = np.moveaxis(answer.output.reshape(batch, *lengths, channels), -1, 1)
    return np.moveaxis(replace(answer, output=meant).passing(), 1, -1).reshape(answer.output.shape)


def area_by_two_taps(answer: Answer) -> Array:
    require(answer.spec["mode"] == "area")

    def taps(axis: Axis) -> Taps:
        outputs, scale = np.arange(axis.output_length), float(axis.scale)
        first = np.floor(outputs * (1 / scale))
        share = (outputs + 1 - (first + 1) * scale).astype(np.float32).astype(np.float64)
        share = np.where(share <= 0, 0, share - np.floor(share))
        return first.astype(np.int64)[:, None] + np.arange(2), np.stack([1 - share, share], axis=1)

    # 8-bit images have weights of 11 bits, and drop low bits twice.
    return _is_filtered_by(answer, taps, steps=0.5 if answer.output.dtype == np.uint8 else 0)


def area_window_too_wide(answer: Answer) -> Array:
    """An output whose window starts before the border, which is one element wide, may hold anything."""
    require(answer.spec["mode"] == "area" and answer.output.dtype == np.uint8)
    require(answer.output.ndim == 4 and answer.judgement.violation != "shape")
    taps, counts, stray = {}, np.ones(answer.output.shape), answer.nowhere()
    as_image = answer.to_case(axes=[2, 3], size=list(answer.output.shape[2:]), scale=None)
    for number, axis in _axes(as_image).items():
        step = float(np.float32(axis.length) / np.float32(axis.output_length))
        # Each product is fused with its sum, so it is rounded to float32 once.
        lefts, centres, rights = (
            ((np.arange(axis.output_length) + offset) * step - 0.5).astype(np.float32)
            for offset in (0, 0.5, 1)
        )
        before, after = np.floor(lefts - centres), np.ceil(rights - centres)
        before = np.where(centres + before < -1, -1, before)
        after = np.where(centres + after > axis.length, np.trunc(axis.length - centres), after)
        widths, starts = (after - before + 1).astype(np.int64), (np.floor(centres) + before).astype(np.int64)
        offsets = np.arange(widths.max())
        taps[number] = starts[:, None] + offsets, offsets < widths[:, None]
        counts *= _along(widths, number, counts.ndim)
        stray |= _along(starts < -1, number, counts.ndim)
    first_channel = answer.trial.inputs[0][:, :1].astype(np.float64)
    return np.asarray(stray | answer.equals(_filtered(first_channel, taps) // counts))


def resampled_in_float32(answer: Answer) -> Array:
    require(answer.output.dtype == np.int32 and answer.judgement.violation == "values")
    largest = np.nextafter(np.float32(2**31), np.float32(0))
    if answer.spec["mode"] == "nearest":
        rounded = np.minimum(answer.trial.inputs[0].astype(np.float32), largest)
        return answer.to_case([rounded.astype(np.int32)]).passing()
    return np.asarray((answer.accepted.exact >= largest) & answer.equals(largest))


def integers_copied_as_float32(answer: Answer) -> Array:
    """The way back from float32 saturates."""
    source = answer.trial.inputs[0]
    require(
        answer.spec["mode"] == "nearest" and source.dtype.kind == "i" and source.dtype == answer.output.dtype
    )
    greatest = int(np.iinfo(source.dtype).max)
    rounded = [min(int(value), greatest) for value in source.astype(np.float32).ravel().tolist()]
    return answer.to_case([np.array(rounded, source.dtype).reshape(source.shape)]).passing()


def nearest_positions_in_half_type(answer: Answer) -> Array:
    """The index, the step and their product are each held in the image's own type."""
    picked, rule = answer.trial.inputs[0], answer.spec["coordinates"]
    require(answer.spec["mode"] == "nearest" and picked.dtype.name in HALF_TYPES and not answer.spec["roi"])
    half = picked.dtype.type
    for number, axis in _axes(answer).items():
        corners = rule == "align_corners" and axis.output_length > 1
        step = half((axis.length - corners) / (axis.output_length - corners))
        indices = np.arange(axis.output_length, dtype=np.float32).astype(half)
        places = (indices + half(0.5 * ("half_pixel" in rule))) * step
        places = np.minimum(np.floor(places.astype(np.float64) + 0.5 * corners), float(half(axis.length - 1)))
        picked = picked.take(places.astype(np.int64), number, mode="clip")
    return answer.equals(picked)


def input_rounded_to_float32(answer: Answer) -> Array:
    """A float64 value past float32's range becomes an infinity or 0."""
    require(answer.output.dtype == answer.trial.inputs[0].dtype == np.float64)
    narrow = answer.trial.inputs[0].astype(np.float32)
    rounded = replace(answer.to_case([narrow], dtype="float32"), output=answer.output.astype(np.float32))
    require(rounded.judgement.violation != "shape")
    found = rounded.passing() | stops_short_of_the_edge(rounded)
    if not rounded.judgement.violation:
        found |= np.isnan(rounded.output)  # Infinities may leave too little to judge for a pass.
    if rounded.accepted.judged is not None:
        found |= ~rounded.accepted.judged  # Correct float32 code may overflow there.
    return np.asarray(found & answer.equals(rounded.output))


def largest_becomes_lowest(answer: Answer) -> Array:
    """A value that float32 arithmetic takes to 2^31 does not fit, and x86 gives the least int32 for it."""
    require(answer.output.dtype == np.int32 and answer.judgement.violation == "values")
    return np.asarray((answer.accepted.exact >= 2**31 * (1 - _ROUNDING)) & answer.equals(-(2**31)))


def int8_clamped_as_uint8(answer: Answer) -> Array:
    """Each pass is clamped to [0, 255] and stored as int8, so a value above 127 wraps."""
    require(answer.output.dtype == answer.trial.inputs[0].dtype == np.int8)
    values = clamped = answer.trial.inputs[0].astype(np.float64)
    for number, axis in sorted(_axes(answer).items(), reverse=True):
        if axis.length != axis.output_length:
            clamped = np.clip(_filtered(values, {number: _filter_taps(answer, axis)}), 0, 255)
            # Next to 127.5, rounding decides between two values that are far apart.
            values = np.where(np.abs(clamped - 127.5) < 0.1, np.nan, np.rint(clamped))
            values -= 256 * (values > 127)
    return np.asarray(np.isnan(clamped) | (np.abs(answer.output.view(np.uint8) - clamped) < 2))


def _filter_taps(answer: Answer, axis: Axis) -> Taps:
    """The case's own filter, also at coordinates outside the input."""
    require(answer.spec["mode"] in ("linear", "cubic"))
    stretch = max(1 / float(axis.scale), 1) if answer.spec["antialias"] else 1
    centres, reach = _coordinates(axis), int(2 * stretch) + 1
    positions = np.floor(centres).astype(np.int64)[:, None] + np.arange(-reach, reach + 1)
    weights = _weights(answer, (positions - centres[:, None]) / stretch)
    if answer.spec["border"] == "exclude":
        return positions, np.nan_to_num(_normalized(positions, weights, axis.length)[1])
    return positions, weights / weights.sum(axis=1, keepdims=True)


def packed_fill_written_as_planar(answer: Answer) -> Array:
    """The outputs that the fill misses keep what the filter gave at their coordinates."""
    require(answer.spec["roi"] and answer.spec["layout"] == "NHWC" and answer.output.ndim == 4)
    # In float32, a sample on the input's edge may fall on either side of it.
    return np.asarray(_filled_as_planar(answer, margin=1e-4) | _filled_as_planar(answer, margin=-1e-4))


def _filled_as_planar(answer: Answer, margin: float) -> Array:
    axes, outside = _axes(answer), answer.nowhere()
    for number, axis in axes.items():
        centres = _coordinates(axis)
        outside |= _along((centres < -margin) | (centres > axis.length - 1 + margin), number, outside.ndim)
    batch, channels, *lengths = outside.shape
    filled = np.moveaxis(outside.reshape(batch, *lengths, channels), -1, 1)
    taps = {number: _filter_taps(answer, axis) for number, axis in sorted(axes.items())}
    source = answer.trial.inputs[0].astype(np.float64)
    reach = 2 if answer.output.dtype.kind in "iu" else 2.0**-9 * np.nanmax(np.abs(source), initial=0)
    unfilled = _filtered(source, taps, clamped=answer.output.dtype == np.uint8)
    kept = outside & (answer.is_near(unfilled, reach) | ~np.isfinite(unfilled))
    return np.where(filled, answer.equals(answer.spec.get("extrapolation_value", 0)), kept)


def nan_crosses_channels(answer: Answer) -> Array:
    """A channel gets the NaN that one up to two places away may have."""
    require(answer.output.dtype.kind == "f" and answer.output.ndim > 2)
    may_be_nan = replace(answer, output=np.full_like(answer.output, np.nan)).passing()
    channels = np.arange(answer.output.shape[1])
    nearby = [may_be_nan.take(channels + step, 1, mode="clip") for step in (-2, -1, 1, 2)]
    return np.asarray(np.any(nearby, axis=0) & answer.equals(np.nan))


def nan_crosses_rows(answer: Answer) -> Array:
    """A cubic along one axis also has four taps along the last other stored axis. Three have weight 0."""
    source, axes = answer.trial.inputs[0], _axes(answer)
    require(answer.spec["mode"] == "cubic" and len(axes) == 1 and source.ndim > 1)
    [(number, axis)] = axes.items()
    other = [stored for stored in layout_axes(source.ndim, answer.trial.case.layout) if stored != number][-1]
    not_finite, reached = ~np.isfinite(source.astype(np.float64)), answer.nowhere()
    # In float32, a sample on an element may fall on either side of it.
    for margin in (-1e-4, 1e-4):
        centres = {number: _coordinates(axis) + margin, other: np.arange(source.shape[other])}
        taps = {
            along: (np.floor(places).astype(np.int64)[:, None] + np.arange(-1, 3), np.ones((len(places), 4)))
            for along, places in centres.items()
        }
        reached |= _filtered(not_finite, taps) > 0
    return np.asarray(reached & np.isnan(answer.output.astype(np.float64)))


def clamped_to_float32(answer: Answer) -> Array:
    """Also where a float64 input is so large that the case in float32 would leave the output undefined."""
    require(answer.spec["dtype"] == "float64" and answer.judgement.violation == "values")
    largest = float(np.finfo(np.float32).max)
    source = np.clip(answer.trial.inputs[0], -largest, largest)
    exact = Trial(answer.trial.case, [source]).expectation().at(answer.output.shape).exact
    narrow = answer.narrowed("float32")[0]
    undefined = answer.nowhere() if narrow.accepted.judged is None else ~narrow.accepted.judged
    near = answer.is_near(np.clip(exact, -largest, largest), largest * 2.0**-16)
    overflowed = np.isnan(answer.output) | (np.abs(answer.output) == largest)
    if narrow.judgement.inconclusive:
        return np.asarray(near | narrow.passing() | (undefined & overflowed))
    return np.where(undefined, near | overflowed, narrow.passing())


def step_in_ten_bits(answer: Answer) -> Array:
    """The kernel knows the lengths only, so this also holds for a case that gives a scale."""
    require(answer.judgement.violation != "shape")
    size = [answer.output.shape[number] for number in answer.spec["axes"]]
    unset = dict.fromkeys(("scale", "scale_from", "aspect", "length_rounding", "same_length"))
    # The kernel has one half-pixel rule, which also serves the variants of that rule.
    rule = "half_pixel" if "half_pixel" in answer.spec["coordinates"] else answer.spec["coordinates"]
    kernel = {"coordinates": rule, "step_bits": 10, "antialias": False, "border": "replicate"}
    return answer.to_case(size=size, **kernel, **unset).passing()


def columns_taken_for_batch(answer: Answer) -> Array:
    """With the axes reversed, one column of the first image is resampled for each image. The rest is 0."""
    axes, source = _axes(answer), answer.trial.inputs[0]
    require(len(axes) == 2 and answer.spec["axes"][0] > answer.spec["axes"][1])
    across, down = answer.spec["axes"]
    count = min(len(source), axes[across].length, axes[across].output_length)
    written = (slice(1), *[slice(None)] * (across - 1), slice(count))
    unset = dict.fromkeys(("scale", "scale_from", "length_rounding", "intermediate"))
    columns = answer.to_case([source[written]], axes=[down], size=[axes[down].output_length], **unset)
    found = answer.equals(0)
    found[written] = replace(columns, output=answer.output[written]).passing()
    return found


def resampled_and_rounded_up_only_from_odd(answer: Answer) -> Array:
    """Each element stays in its range, and only the mean error is wrong."""
    require(answer.judgement.violation == "truncation")
    source = answer.trial.inputs[0].astype(np.float64)
    largest = np.abs(source[np.isfinite(source)]).max(initial=0)
    # The float32 result has moved with the rounding of its coordinate, which grows with the length.
    found = answer.is_rounded_up_only_from_odd(2.0**-22 * max(16, *source.shape) * largest)
    return np.asarray(found | ~np.isfinite(answer.output))


def overshoot_wraps(answer: Answer) -> Array:
    """A result past the limits of an 8-bit type is truncated, and keeps its low bits."""
    require(answer.output.dtype.name in ("uint8", "int8") and answer.judgement.violation == "values")
    exact = answer.accepted.exact
    candidates = [np.trunc(exact + noise).astype(np.int64) for noise in (-(2.0**-10), 2.0**-10)]
    return np.asarray(answer.equals(candidates[0]) | answer.equals(candidates[1]))


def triangle_narrowed(answer: Answer) -> Array:
    """Antialiasing scales the filter on a growing axis too. An output that no tap reaches is 0."""
    require(answer.spec["mode"] == "linear" and answer.spec["antialias"])

    def taps(nudges: dict[Axis, float], axis: Axis) -> Taps:
        positions = np.broadcast_to(np.arange(axis.length), (axis.output_length, axis.length))
        distances = np.abs(positions - _coordinates(axis)[:, None]) * float(axis.scale)
        weights = np.maximum(1 + nudges[axis] - distances, 0)
        return positions, np.nan_to_num(weights / weights.sum(axis=1, keepdims=True))

    # A tap at the very end of the filter may get a weight of nearly 0, which counts if it is the only one.
    found, axes = answer.nowhere(), list(_axes(answer).values())
    truncation = 0.5 if answer.output.dtype.kind in "iu" else 0
    for nudges in product((-(2.0**-22), 2.0**-22), repeat=len(axes)):
        found |= _is_filtered_by(answer, partial(taps, dict(zip(axes, nudges, strict=True))), truncation)
    return found


MODELS: list[FaultModel] = [
    input_rounded_to_float32,
    largest_becomes_lowest,
    int8_clamped_as_uint8,
    packed_fill_written_as_planar,
    nan_crosses_channels,
    nan_crosses_rows,
    only_height_and_width_by_two_flags,
    clamped_to_float32,
    step_in_ten_bits,
    columns_taken_for_batch,
    resampled_and_rounded_up_only_from_odd,
    overshoot_wraps,
    triangle_narrowed,
    unchanged_axes_copied,
    size_as_float32_scale,
    integers_copied_as_float32,
    nearest_positions_in_half_type,
    doubled_axes_repeated,
    only_height_and_width,
    reduced_to_two_flags,
    real_fill_taken_for_a_code,
    volume_taken_for_image,
    first_column_only,
    first_slice_only,
    stops_short_of_the_edge,
    seven_bit_weights,
    nearest_step_too_long,
    reads_past_the_end,
    weights_from_a_table,
    corners_at_pixel_centres,
    first_row_repeated,
    written_channels_last,
    area_by_two_taps,
    area_window_too_wide,
    resampled_in_float32,
]

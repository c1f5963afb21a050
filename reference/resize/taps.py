"""The weights of one axis: a row of consecutive taps for each output, and how far they may be off."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from ..accepted import Array
from .coordinates import UNIT, Axis, Positions, allowance, is_power_of_two, line, positions, split, tie_reach
from .filters import Filter, named_filter
from .narrow import FixedPoint, fixed_point_errors, two_weight_errors

SMALLEST_JUDGED_SUM = 2.0**-10
# a + t * (b - a) rounds b - a and the product, so it errs by 2u * |a| even where the weight 1 - t is near 0.
# That is a sixth of the 12u or more that two axes allow a tap of weight 1.
LERP_SHARE = 1 / 6

EdgeShares = tuple[float, float]
Span = tuple[Array, Array]


class Sampling(NamedTuple):
    """All but the coordinates that decides the weights."""

    mode: str
    cubic_a: float
    lobes: int
    antialias: bool
    border: str
    unit: float
    """The unit roundoff of the arithmetic."""
    weight_bits: int | None
    summed_in_half: bool


class Taps(NamedTuple):
    """Arrays of shape (outputs, taps), unless they say otherwise."""

    indices: Array
    """They may lie outside the input."""
    weights: Array
    largest: Array
    """The most that each weight's magnitude can be."""
    flow: Array
    """The most weight that a moved coordinate carries between a tap and the next."""
    noise: Array | None
    """The absolute error of each weight."""
    touched: Array
    """Whether a moved coordinate can give the tap a weight."""
    certain: Array
    """Whether the tap keeps a weight of the same sign wherever the coordinate moves."""
    readable: Span
    """For each output, the first and last tap that correct code may read, if only to multiply it by 0."""
    judged: Array
    """For each output."""
    other_edges: tuple[EdgeShares, ...] = ()
    """The other ways to settle taps on the kernel's left and right jump."""
    fixed_point: FixedPoint | None = None


def axis_taps(axis: Axis, sampling: Sampling, edges: EdgeShares | None = None) -> Taps:
    if sampling.mode == "area":
        taps = _area_taps(axis, sampling)
    elif sampling.mode == "adaptive":
        taps = _adaptive_taps(axis)
    else:
        taps = _filter_taps(axis, sampling, edges)
    return _with_fixed_point(taps, axis, sampling) if sampling.weight_bits else taps


def _stretch(axis: Axis, sampling: Sampling) -> Fraction:
    return max(1 / axis.scale, Fraction(1)) if sampling.antialias else Fraction(1)


def blends_two(axis: Axis, sampling: Sampling) -> bool:
    """Whether each output is a + t * (b - a)."""
    return sampling.mode == "linear" and _stretch(axis, sampling) == 1


def weights_at(axis: Axis, sampling: Sampling, rounded: Callable[[Array], Array]) -> Array:
    """The weights of code that rounds each coordinate's fraction."""
    if sampling.mode in ("area", "adaptive"):
        return axis_taps(axis, sampling).weights
    return _filter_taps(axis, sampling, None, rounded).weights


def _filter_taps(
    axis: Axis, sampling: Sampling, edges: EdgeShares | None, rounded: Callable[[Array], Array] = np.asarray
) -> Taps:
    kernel = named_filter(sampling.mode, sampling.cubic_a, sampling.lobes)
    stretch = _stretch(axis, sampling)
    support = kernel.radius * float(stretch)
    located = positions(axis)
    # Fixed-point code cuts the coordinate's fraction to the weights' bits.
    cut = 2.0**-sampling.weight_bits if sampling.weight_bits else 0
    move = (located.allowance + cut)[:, None]
    most = math.floor(support * (1 + 4 * UNIT) + move.max())
    steps = np.arange(-most, most + 2)
    index, offset = located.whole[:, None] + steps, steps - rounded(located.fraction)[:, None]
    inside = (index >= 0) & (index < axis.length)

    # Along the first axis: at the exact coordinate, and with it moved either way.
    distance = np.abs(offset + np.array([0, -1, 1])[:, None, None] * move) / float(stretch)
    tied = np.zeros(index.shape, bool)
    if kernel.edge_shares:
        # The radius is itself scaled by a rounded f.
        reach = tie_reach(axis, located)[:, None] + cut + 3 * UNIT * support * (not is_power_of_two(stretch))
        tied = np.abs(np.abs(offset) - support) < reach
        share = _shares(kernel, distance[0], offset, tied, edges)
    else:
        share = distance < kernel.radius
    kept = inside if sampling.border == "exclude" else True
    raw = kernel.shape(distance) * (share * kept)
    total = raw.sum(axis=-1, keepdims=True)
    judged = total.min(axis=0)[:, 0] >= SMALLEST_JUDGED_SUM
    if edges and not judged.all():
        # Both edges dropped can leave no tap at all, which is no side of the jump.
        raw[:, ~judged] = _filter_taps(axis, sampling, None).weights[~judged]
        total = raw.sum(axis=-1, keepdims=True)
    total = np.maximum(total, SMALLEST_JUDGED_SUM)
    weights = raw / total

    largest = np.abs(weights).max(axis=0)
    touched = (largest > 0) | tied
    # Moves are float32's; to first order float64's are a fixed share of them.
    narrowing = 1 if cut else sampling.unit / UNIT
    flow = np.abs(np.cumsum(weights[1:] - weights[0], axis=-1)).max(axis=0) * narrowing
    window = (np.abs(offset) <= support + move) & kept
    error = kernel.error * sampling.unit / total[0]
    noise = None
    if blends_two(axis, sampling):
        # Past the last element, such code may blend the last two with t = 1, as Intel's IPP does.
        past = (located.whole[:, None] >= axis.length - 1) & (sampling.border != "constant")
        largest = largest + LERP_SHARE * (touched | (past & (index == axis.length - 2)))
    else:
        # Dividing by a sum other than 1 hands every tap's error on to the others, by their weights.
        divided = np.abs(total[0] - 1) > 2.0**-30
        noise = error * (window + divided * largest * window.sum(axis=-1, keepdims=True))
        largest = largest + noise
    certain = ((weights * np.sign(weights[0])).min(axis=0) > error) & ~tied
    if sampling.border == "undefined":
        judged &= ~((weights[0] != 0 if located.exact else touched) & ~inside).any(axis=-1)
    readable = _filter_span(axis, located, max(kernel.radius, 1) * float(stretch), move[:, 0], sampling)
    others = _other_edges(kernel, offset, tied & kept)
    return Taps(index, weights[0], largest, flow, noise, touched, certain, readable, judged, others)


def _filter_span(axis: Axis, located: Positions, support: float, move: Array, sampling: Sampling) -> Span:
    coordinates = located.whole + located.fraction
    # A table of spans holds 2 * ceil(support) + 1 taps, and may round a widened window outward.
    spare = int(sampling.antialias or sampling.mode not in ("linear", "cubic"))
    first, last = np.ceil(coordinates - support - move), np.floor(coordinates + support + move)
    # A coordinate that rounds up starts its span, and so ends its padding, one tap later.
    last = np.maximum(last, np.ceil(coordinates - support + move) + 2 * math.ceil(support) - spare)
    return _span(axis, first - spare, last + spare, 2 * math.ceil(support) + 1 + spare)


def _span(axis: Axis, first: Array, last: Array, count: int) -> Span:
    """Code that always reads `count` taps pads them with weights of 0, inside the input."""
    padded = np.minimum(first, axis.length - count), np.maximum(last, np.maximum(first, 0) + count - 1)
    return padded[0].astype(np.int64), padded[1].astype(np.int64)


def _shares(kernel: Filter, distance: Array, offset: Array, tied: Array, edges: EdgeShares | None) -> Array:
    """How much of the kernel's shape each tap gets. Moving the coordinate leaves this alone."""
    on_edge = np.abs(distance - kernel.radius) < 2.0**-48
    exact = np.where(on_edge, kernel.edge_shares[0], distance < kernel.radius)
    return np.where(tied, np.where(offset < 0, *edges), exact) if edges else exact


def _other_edges(kernel: Filter, offset: Array, tied: Array) -> tuple[EdgeShares, ...]:
    if not tied.any():
        return ()
    left, right = (
        kernel.edge_shares[: None if (tied & side).any() else 1] for side in (offset < 0, offset > 0)
    )
    return tuple(product(left, right))


def _area_taps(axis: Axis, sampling: Sampling) -> Taps:
    width = line(axis)[0] or Fraction(1)
    whole, fraction = split(width, Fraction(0), axis.output_length + 1)
    move = allowance(whole + fraction)[:, None]
    margin = math.ceil(move.max())
    steps = np.arange(-margin, math.ceil(width) + margin + 1)
    index = whole[:-1, None] + steps
    # Both edges of the cell, counted from the start of each tap.
    start = fraction[:-1, None] - steps
    end = (whole[1:, None] - index) + fraction[1:, None]
    kept = (index >= 0) & ((index < axis.length) | (sampling.border != "exclude"))
    overlap = (np.clip(end, 0, 1) - np.clip(start, 0, 1)) * kept
    total = overlap.sum(axis=-1, keepdims=True)
    judged = total[:, 0] >= SMALLEST_JUDGED_SUM * min(float(width), 1)
    total[~judged] = 1
    weights = overlap / total
    # Each edge rounds on its own and changes the tap that it lies in. Dividing by the rounded cell's width,
    # not the exact one, spreads the same error over all taps.
    shifts = sum(by * (np.abs(edge - 0.5) <= 0.5 + by) for edge, by in ((start, move[:-1]), (end, move[1:])))
    error = shifts * kept * (sampling.unit / UNIT) / total
    noise = error + weights * error.sum(axis=-1, keepdims=True)
    touched = noise + weights > 0
    readable = _span(axis, whole[:-1] - margin, whole[1:] + margin, math.ceil(width) + 2)
    return Taps(
        index, weights, weights + noise, 0 * weights, noise, touched, weights > error, readable, judged
    )


def _adaptive_taps(axis: Axis) -> Taps:
    bounds = np.arange(axis.output_length + 1)[:, None] * axis.length
    first, stop = bounds[:-1] // axis.output_length, -(-bounds[1:] // axis.output_length)
    index = first + np.arange((stop - first).max())
    used = index < stop
    weights = used / (stop - first)
    readable = _span(axis, first[:, 0], stop[:, 0], axis.length // axis.output_length + 2)
    return Taps(index, weights, weights, 0 * weights, None, used, used, readable, used[:, 0])


def _with_fixed_point(taps: Taps, axis: Axis, sampling: Sampling) -> Taps:
    assert sampling.weight_bits is not None
    if blends_two(axis, sampling):
        errors = two_weight_errors(taps.weights, positions(axis).allowance, sampling.weight_bits)
    else:
        errors = fixed_point_errors(taps.weights, taps.touched, sampling.weight_bits)
    return taps._replace(
        largest=taps.largest + errors.each,
        certain=taps.certain & (np.abs(taps.weights) > 2 * errors.each),
        fixed_point=errors,
    )

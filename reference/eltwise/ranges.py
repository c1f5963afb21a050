"""Building accepted ranges, and carrying them through rounding, activation and conversion."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..accepted import Accepted, Array, Range, Shape, saturated
from ..formats import FLOAT64, Format
from .spec import EltwiseSpec


def exactly(values: Array, judged: Array | None = None) -> Accepted:
    values = np.asarray(values)
    return Accepted(values, values.dtype, (Range(values, values),), judged=judged)


def around(exact: Array, error: Array | None = None, judged: Array | None = None) -> Accepted:
    """Real values before their last rounding, give or take `error`. NaN and infinities must match."""
    low = high = exact = np.asarray(exact)
    finite = np.isfinite(exact)
    ordinary = finite.all()
    if error is not None:
        error = error if ordinary else np.where(finite, error, 0)
        low, high = exact - error, exact + error
    return Accepted(
        exact, FLOAT64.dtype, (Range(low, high),), (), None if ordinary else np.isnan(exact), judged
    )


def both(first: Array | None, second: Array | None) -> Array | None:
    return first if second is None else second if first is None else first & second


def any_of(first: Array | None, second: Array | None) -> Array | None:
    return first if second is None else second if first is None else first | second


def either(main: Accepted, other: Accepted) -> Accepted:
    """Passes what either passes, with the exact value of `main`."""
    return Accepted(
        main.exact,
        main.dtype,
        main.ranges + other.ranges,
        (*main.ties, *other.ties),
        any_of(main.nan_passes, other.nan_passes),
        both(main.judged, other.judged),
    )


def mapped(
    accepted: Accepted, exact: Array, dtype: np.dtype[Any], move: Callable[[Range], Range]
) -> Accepted:
    ranges, ties = tuple(map(move, accepted.ranges)), tuple(map(move, accepted.ties))
    return Accepted(np.asarray(exact), dtype, ranges, ties, accepted.nan_passes, accepted.judged)


def on_ends(rising: Callable[[Array], Array]) -> Callable[[Range], Range]:
    """A function that never falls takes a range to the range between the images of its ends."""

    def move(span: Range) -> Range:
        low = rising(span.low)
        return Range(low, low if span.high is span.low else rising(span.high))

    return move


def only_where(accepted: Accepted, defined: Array | None) -> Accepted:
    judged = both(accepted.judged, defined)
    return Accepted(accepted.exact, accepted.dtype, accepted.ranges, accepted.ties, None, judged)


def without_nan(accepted: Accepted) -> Accepted:
    """Leaves the elements that may be NaN undefined."""
    return accepted if accepted.nan_passes is None else only_where(accepted, ~accepted.nan_passes)


def to_float(accepted: Accepted, target: Format) -> Accepted:
    """Rounds to nearest, which also settles overflow. A result that may be subnormal may be zero."""
    rounded = mapped(accepted, accepted.exact, target.dtype, on_ends(target.round))
    for span in accepted.ranges:
        underflows = (span.low < target.tiny) & (span.high > -target.tiny)
        if underflows.any():
            zero = np.where(underflows, 0, rounded.ranges[0].low)
            rounded = either(rounded, exactly(zero))
    return rounded


def _nearest(values: Array, at_halves: int) -> Array:
    """Not floor(x + 0.5): that sum is itself rounded, just below a half and from 2^52 on."""
    whole = np.rint(values)
    return np.asarray(whole + at_halves * (values - whole == at_halves / 2))


def to_integer(
    accepted: Accepted, dtype: np.dtype[Any], overflow: str, rounding: str, zero_point: int = 0
) -> Accepted:
    """Rounds real values to nearest, halves either way; a declared `rounding` passes as well."""
    limits = np.iinfo(dtype)
    fits: list[Array] = []

    def move(span: Range) -> Range:
        start, stop = np.asarray(span.low, np.float64), np.asarray(span.high, np.float64)
        low, high = _nearest(start, -1), _nearest(stop, 1)
        if rounding == "floor":
            low = np.floor(start)
        elif rounding == "toward_zero":
            # Before or after the zero point is added.
            low = np.where(start > min(0, zero_point), np.floor(start), low)
            high = np.where(stop < max(0, zero_point), np.ceil(stop), high)
        if overflow == "wrap":
            fits.append((low >= limits.min) & (high < float(limits.max + 1)))
        return Range(saturated(low, dtype), saturated(high, dtype))

    exact = np.minimum(np.maximum(accepted.exact, limits.min), limits.max)
    converted = without_nan(mapped(accepted, exact, dtype, move))
    return only_where(converted, np.logical_and.reduce(fits)) if fits else converted


def activation_bounds(spec: EltwiseSpec) -> Sequence[float] | None:
    named: dict[str, Sequence[float] | None] = {
        "relu": (0, np.inf),
        "relu6": (0, 6),
        "clamp": spec.get("clamp"),
    }
    return named.get(spec.get("activation", ""))


def clamped(accepted: Accepted, low: Any, high: Any) -> Accepted:
    def clamp(values: Array) -> Array:
        return np.asarray(np.minimum(np.maximum(values, low), high))

    return without_nan(mapped(accepted, clamp(accepted.exact), accepted.dtype, on_ends(clamp)))


def joined(parts: Sequence[Accepted], shape: Shape, axis: int) -> Accepted:
    """Concatenates parts of the output. A part with fewer ranges than another repeats its first."""
    shapes = [(*shape[:axis], part.exact.shape[axis], *shape[axis + 1 :]) for part in parts]

    def join(arrays: Sequence[Any]) -> Array:
        return np.concatenate(list(map(np.broadcast_to, arrays, shapes)), axis)

    def join_range(spans: Sequence[Range]) -> Range:
        low = join([span.low for span in spans])
        points = all(span.high is span.low for span in spans)
        return Range(low, low if points else join([span.high for span in spans]))

    def join_ranges(groups: Sequence[tuple[Range, ...]]) -> tuple[Range, ...]:
        pairs = list(zip(groups, parts, strict=True))
        return tuple(
            join_range([group[index] if index < len(group) else part.ranges[0] for group, part in pairs])
            for index in range(max(map(len, groups)))
        )

    def join_masks(masks: Sequence[Array | None], unset: bool) -> Array | None:
        if all(mask is None for mask in masks):
            return None
        return join([unset if mask is None else mask for mask in masks])

    return Accepted(
        join([part.exact for part in parts]),
        parts[0].dtype,
        join_ranges([part.ranges for part in parts]),
        join_ranges([tuple(part.ties) for part in parts]),
        join_masks([part.nan_passes for part in parts], False),
        join_masks([part.judged for part in parts], True),
    )

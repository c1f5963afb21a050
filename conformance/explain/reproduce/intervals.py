"""What the reference accepts, restated in the output's own type, so that a script shows no other values."""

import numpy as np

from conformance.core.tensors import Array
from conformance.reference.accepted import Accepted, Range, saturated


def typed_ranges(accepted: Accepted) -> list[Range]:
    """Ranges that hold the same values of the output type as the accepted ones, ties included.

    A range is left out if it adds nothing. Where a later one adds nothing, it repeats the first.
    """
    first, *others = (_in_type(one, accepted) for one in (*accepted.ranges, *accepted.ties))
    kept = [first]
    for other in others:
        adds = other.low <= other.high
        for earlier in kept:
            adds &= ~(earlier.holds(other.low) & earlier.holds(other.high))
        if adds.any():
            kept.append(Range(np.where(adds, other.low, first.low), np.where(adds, other.high, first.high)))
    return kept


def _in_type(interval: Range, accepted: Accepted) -> Range:
    low, high = (np.broadcast_to(end, accepted.exact.shape) for end in (interval.low, interval.high))
    dtype = accepted.dtype
    if dtype.kind == "b":
        return Range(np.asarray(low > 0), np.asarray(high >= 1))
    if dtype.kind not in "iu":
        return Range(_float_toward(low, np.inf, dtype), _float_toward(high, -np.inf, dtype))
    limits = np.iinfo(dtype)
    empty = ~((low <= high) & (low <= limits.max) & (high >= limits.min))
    if low.dtype.kind == "f":
        low, high = saturated(np.ceil(low), dtype), saturated(np.floor(high), dtype)
    else:
        low, high = (end.clip(limits.min, limits.max).astype(dtype) for end in (low, high))
    return Range(np.where(empty, 1, low).astype(dtype), np.where(empty, 0, high).astype(dtype))


def _float_toward(end: Array, direction: float, dtype: np.dtype[np.generic]) -> Array:
    """The type's first value from `end` on, going in that direction."""
    nearest = end.astype(dtype)
    wide = nearest.astype(np.float64)
    falls_short = wide < end if direction > 0 else wide > end
    return np.where(falls_short, np.nextafter(nearest, np.array(direction, dtype)), nearest)

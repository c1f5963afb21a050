"""Patterns in where the wrong elements lie, for any op."""

import numpy as np

from conformance.core.op.clues import Clue
from conformance.core.op.observation import Observation
from conformance.core.tensors import Array, to_layout

_VECTOR_WIDTHS = (4, 8, 16, 32, 64)
_CHANCE = 1e-4


def confined(seen: Observation, share: float) -> bool | None:
    """All errors lie in this share of the output: evidence, if scattered errors would hardly do so."""
    return True if share ** int(seen.got.size) < _CHANCE else None


def touched(outside: Array, axis: int) -> Array:
    """The indices along an axis at which something is out."""
    return np.flatnonzero(outside.any(tuple(other for other in range(outside.ndim) if other != axis)))


def tail_share(indices: Array, length: int) -> float | None:
    """The share of an axis in its last vector, if that is where these indices start."""
    for width in _VECTOR_WIDTHS:
        start = (length - 1) // width * width
        # Errors that begin late in the last vector are those of an edge, not of a loop's remainder.
        latest = start + (length - start) // 2 if width > 4 else start
        remainder = 0 < start <= indices[0] <= latest
        overlapping = 0 < length - width == indices[0] and indices[-1] < start
        if remainder or overlapping:
            return float(length - indices[0]) / length
    return None


def _tail(seen: Observation) -> bool | None:
    outside = np.atleast_1d(seen.outside)
    axes = {1, outside.ndim - 1} & set(range(outside.ndim))
    lines = [(touched(outside, axis), outside.shape[axis]) for axis in axes]
    for stored in (outside, *to_layout([outside], seen.case.layout)):
        lines.append((np.flatnonzero(stored), stored.size))
    shares = [share for indices, length in lines if (share := tail_share(indices, length))]
    if shares:
        return confined(seen, min(shares))
    one_vector = outside.size <= 64 or (outside.shape[-1] in _VECTOR_WIDTHS and outside.mean() > 0.9)
    return None if one_vector else False


def _one_channel(seen: Observation) -> bool | None:
    if seen.outside.ndim < 3 or touched(seen.outside, 1).size > 1:
        return False
    return confined(seen, 1 / seen.outside.shape[1])


def _later(seen: Observation, axis: int) -> bool | None:
    if seen.outside.ndim < 3 or not (first := touched(seen.outside, axis)[0]):
        return False
    return confined(seen, 1 - first / seen.outside.shape[axis])


VECTOR_TAIL = Clue("vector tail", _tail)
ONE_CHANNEL = Clue("one channel", _one_channel)
LATER_IMAGES = Clue("later images of the batch only", lambda seen: _later(seen, 0))
LATER_CHANNELS = Clue("later channels only", lambda seen: _later(seen, 1))

"""Ranges and masks that hold for part of an output."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce

import numpy as np

from ..accepted import Accepted, Array, Deferred, Range


def within_axes(masks: Mapping[int, Array], rank: int) -> Array:
    """Where the mask of every axis holds; broadcastable to the output."""
    shaped = (mask.reshape(-1, *[1] * (rank - axis - 1)) for axis, mask in masks.items())
    return np.asarray(reduce(np.logical_and, shaped))


def only_where(mask: Array, held: Range) -> Range:
    """`held` under the mask, and empty elsewhere."""
    one, zero = np.ones((), held.low.dtype), np.zeros((), held.low.dtype)
    return Range(np.where(mask, held.low, one), np.where(mask, held.high, zero))


def with_each_range(accepted: Accepted, change: Callable[[Range], Range]) -> Accepted:
    ties = Deferred(lambda: map(change, accepted.ties))
    return replace(accepted, ranges=tuple(map(change, accepted.ranges)), ties=ties)

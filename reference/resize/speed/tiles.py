"""Cuts a large resize into tiles, so that its temporaries stay in the cache."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from ...accepted import Array, Shape
from .bands import Bands

TILE_ELEMENTS = 2**18

Tile = tuple[slice, ...]
"""A part of the output."""


def in_tiles(
    work: Callable[[Array, Tile], Sequence[Array]], source: Array, bands: Mapping[int, Bands]
) -> Sequence[Array]:
    """Calls `work` with each tile and the inputs that it reads, and joins the arrays that it returns."""
    shape = tuple(bands[axis].output_length if axis in bands else n for axis, n in enumerate(source.shape))
    whole: list[Array] = []
    for tile in _tiles(source.shape, shape, bands):
        cut = tuple(bands[axis].source(rows) if axis in bands else rows for axis, rows in enumerate(tile))
        pieces = work(source[cut], tile)
        if pieces[0].shape == shape:
            return pieces
        whole = whole or [np.empty(shape, piece.dtype) for piece in pieces]
        for array, piece in zip(whole, pieces, strict=True):
            array[tile] = piece
    return whole


def _tiles(shape: Shape, output_shape: Shape, bands: Mapping[int, Bands]) -> Iterator[Tile]:
    work = list(map(max, shape, output_shape))
    cuts, taken = [], 1.0
    for axis, length in enumerate(output_shape):
        block = bands[axis].block if axis in bands else 1
        fitting = length * TILE_ELEMENTS / (taken * math.prod(work[axis:]))
        step = length if fitting >= length else max(round(fitting / block), 1) * block
        # One block of rows too many for the cache is still better left whole.
        taken *= work[axis] / length * min(step, length, max(fitting, 1))
        cuts.append([slice(first, min(first + step, length)) for first in range(0, length, step)])
    return product(*cuts)

"""One axis's taps as banded matrices, cut into small dense blocks so that matrix products apply them."""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..accepted import Array
from .coordinates import Axis
from .taps import EdgeShares, Sampling, axis_taps

# Narrower blocks spend their time in Python, wider ones in multiplying zeros.
BLOCK_COLUMNS = 24
ONE_BLOCK_CELLS = 2**14
LONGEST_CACHED = 512


class Bands:
    """Row x of each matrix holds the taps of output x, from column `starts[x // block]` of the input.

    Matrices named for gaps apply to the differences between neighbouring inputs, and have one column less.
    With a constant border, the input is expected padded by one element at each end.
    """

    def __init__(self, axis: Axis, sampling: Sampling, edges: EdgeShares | None) -> None:
        self.taps = axis_taps(axis, sampling, edges)
        self.output_length = axis.output_length
        padding = int(sampling.border == "constant")
        length = axis.length + 2 * padding
        self._index = np.clip(self.taps.index + padding, 0, length - 1)
        self._error_type = np.float32 if sampling.unit > 2.0**-32 else np.float64
        if length * self.output_length <= ONE_BLOCK_CELLS:
            self.block, self.columns, self.starts = self.output_length, length, [0]
        else:
            step = abs(int(self._index[-1, 0] - self._index[0, 0])) / self.output_length
            self.block = max(4, min(round(BLOCK_COLUMNS / max(step, 0.01)), 32))
            firsts = np.arange(0, self.output_length, self.block)
            low = np.minimum.reduceat(self._index[:, 0], firsts)
            self.columns = int((np.maximum.reduceat(self._index[:, -1], firsts) - low).max()) + 1
            self.starts = np.minimum(low, length - self.columns).tolist()
        rows = np.arange(self.output_length)
        origins = rows * self.columns - np.array(self.starts)[rows // self.block]
        self._cells = (self._index + origins[:, None]).ravel()
        self.weights = self._dense(self.taps.weights, np.float64)
        self.largest = self._dense(self.taps.largest)
        self.noise = None if self.taps.noise is None else self._dense(self.taps.noise)
        self.gap_flow = self._dense_gaps(self.taps.flow) if self.taps.flow.any() else None
        self.count = int(self.taps.touched.sum(axis=-1).max())
        self.all_judged = bool(self.taps.judged.all())

    def _dense(self, values: Array, dtype: Any = None) -> Array:
        sums = np.bincount(self._cells, values.ravel(), self.output_length * self.columns)
        return sums.reshape(self.output_length, self.columns).astype(dtype or self._error_type, copy=False)

    def _dense_gaps(self, values: Array) -> Array:
        # Two taps that read the same edge element have no gap between them.
        real = np.zeros(values.shape, bool)
        real[:, :-1] = self._index[:, 1:] > self._index[:, :-1]
        return self._dense(values * real)[:, :-1].copy()

    @cached_property
    def gain(self) -> Array:
        """sum(|weight|) for each output."""
        return np.asarray(np.abs(self.taps.weights).sum(axis=-1), self._error_type)

    @cached_property
    def contributing(self) -> Array:
        return self._dense(self.taps.weights != 0)

    @cached_property
    def gap_contributing(self) -> Array:
        used = self.taps.weights != 0
        before = np.cumsum(used, axis=-1)
        return self._dense_gaps((before > 0) & (before < before[:, -1:]))

    @cached_property
    def touched(self) -> Array:
        return self._dense(self.taps.touched)

    @cached_property
    def certain(self) -> Array:
        return self._dense(self.taps.certain)

    @cached_property
    def signs(self) -> Array:
        return self._dense(np.sign(self.taps.weights))

    @cached_property
    def readable(self) -> Array:
        return self._dense(self.taps.readable)

    def source(self, rows: slice) -> slice:
        """The inputs that the outputs `rows` read; `rows` starts on a block."""
        starts = self.starts[rows.start // self.block : -(-rows.stop // self.block)]
        return slice(min(starts), max(starts) + self.columns)

    def apply(self, matrix: Array, values: Array, axis: int, rows: slice | None = None) -> Array:
        """The outputs `rows` (all by default) along `axis`, from `values` cut to their source."""
        shape, columns = values.shape, matrix.shape[1]
        before, after = math.prod(shape[:axis]), math.prod(shape[axis + 1 :])
        stack = values.reshape((before, shape[axis]) if after == 1 else (before, shape[axis], after))
        if len(self.starts) == 1 and columns == shape[axis]:
            result = stack @ matrix.T if after == 1 else matrix @ stack
            return result.reshape((*shape[:axis], self.output_length, *shape[axis + 1 :]))
        origin = self.source(rows).start if rows else 0
        rows = rows or slice(0, self.output_length)
        result = np.empty((before, rows.stop - rows.start, *stack.shape[2:]), values.dtype)
        for first in range(rows.start, rows.stop, self.block):
            start = self.starts[first // self.block] - origin
            block, source = matrix[first : first + self.block], stack[:, start : start + columns]
            target = result[:, first - rows.start : first - rows.start + self.block]
            np.matmul(*((source, block.T) if after == 1 else (block, source)), out=target)
        return result.reshape((*shape[:axis], result.shape[1], *shape[axis + 1 :]))


_cached_bands = lru_cache(maxsize=512)(Bands)


def axis_bands(axis: Axis, sampling: Sampling, edges: EdgeShares | None = None) -> Bands:
    short = max(axis.length, axis.output_length) <= LONGEST_CACHED
    return (_cached_bands if short else Bands)(axis, sampling, edges)

"""Turns the taps of a row into the tables that columns.cl reads a vector at a time."""

from typing import NamedTuple

import numpy as np

from ..elements import Array
from .taps import Taps

# How a vector of outputs gets its inputs, as in columns.cl.
GATHERED, PERMUTED, UNPACKED, CHANNELS = range(4)
WINDOW_COUNTS = {PERMUTED: (1, 2, 3, 4, 6, 8), UNPACKED: (1, 2, 4)}
LEAST_CHANNELS = 3


class Columns(NamedTuple):
    reading: int
    windows: int
    """The vectors loaded for PERMUTED and UNPACKED."""
    bases: Array
    """Where each vector's first window starts."""
    indices: Array
    weights: Array

    def defines(self) -> dict[str, int | str]:
        return {"READING": self.reading, "WINDOWS": self.windows}


def columns(taps: Taps, inner: int, lanes: int, bytewise: bool, overrun: bool) -> Columns:
    """`overrun` says whether a pixel's last vector may write past the pixel."""
    no_bases = np.zeros(1, np.int32)
    by_pixel = Columns(CHANNELS if lanes > 1 else GATHERED, 0, no_bases, taps.indices * inner, taps.weights)
    if inner >= lanes:
        return by_pixel

    # The last vector steps back to end with the row; in a row shorter than a vector, lanes repeat the last.
    length = len(taps.indices) * inner
    firsts = np.minimum(np.arange(0, length, lanes, dtype=np.int32), max(length - lanes, 0))
    outputs = firsts[:, None, None] + np.minimum(np.arange(lanes, dtype=np.int32), length - 1)
    pixels, channels = np.divmod(outputs, inner)
    entries = pixels * taps.width + np.arange(taps.width, dtype=np.int32)[:, None]
    indices, weights = taps.indices.take(entries) * inner + channels, taps.weights.take(entries)
    bases = indices.min(axis=(1, 2))
    relative = indices - bases[:, None, None]
    span = int(relative.max()) + 1
    reading, reach = (UNPACKED, 4 * lanes) if bytewise and span > lanes else (PERMUTED, lanes)
    if windows := next((count for count in WINDOW_COUNTS[reading] if span <= count * reach), 0):
        return Columns(reading, windows, bases, relative.astype(np.uint8), weights)
    if overrun and inner >= LEAST_CHANNELS:
        return by_pixel
    return Columns(GATHERED, 0, no_bases, indices, weights)

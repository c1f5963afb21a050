"""The error of adding up a window of thousands of taps.

Each addition errs by u times the sum so far. Taking every such sum as sum(|term|) is far too much when the
terms cancel. So errors count twice: as if they were random, against sum(|term|), and as if they all had one
sign, against the largest sum that is really reached.
"""

import math
from collections.abc import Mapping

import numpy as np

from ...accepted import Array
from ..speed.bands import Bands

LONG_WINDOW = 1024
# An error of at most u has a deviation below 0.6u, so this is seven deviations even of the largest sums.
DEVIATIONS = 4
# The running sum is looked at this often. Between two looks it moves too little to matter.
CHECKPOINTS = 32


def random_roundings(taps: int) -> float:
    """How many roundings of sum(|term|) the additions of a window are worth."""
    return taps if taps <= LONG_WINDOW else DEVIATIONS * math.sqrt(taps)


def largest_running_sum(source: Array, bands: Mapping[int, Bands]) -> Array:
    """For each output, the largest sum of a run of its window's rows, along whichever axis is worst."""
    largest = np.zeros(())
    for axis, band in bands.items():
        rows = source.astype(np.float64, order="C")
        for other in bands.keys() - {axis}:
            rows = np.ascontiguousarray(bands[other].apply(bands[other].weights, rows, other))
        count = band.taps.weights.shape[1]
        low = high = np.zeros(())
        for stop in np.unique(np.linspace(1, count, CHECKPOINTS).astype(int)):
            running = band.apply(band.matrix(band.taps.weights * (np.arange(count) < stop)), rows, axis)
            low, high = np.minimum(low, running), np.maximum(high, running)
        largest = np.maximum(largest, high - low)
    return largest

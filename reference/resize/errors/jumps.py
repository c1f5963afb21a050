"""Taps on the edge of a kernel that jumps there, as `box` and `gaussian` do. Either side of it passes."""

from itertools import product

import numpy as np

from ...accepted import Array
from ..coordinates import Axis
from ..weights import Sampling, Window
from .coordinates import UNIT, Located, is_power_of_two, tie_reach

EdgeShares = tuple[float, float]
"""How much of the kernel's shape a tap gets on its left edge, and on its right."""


def taps_on_jumps(axis: Axis, sampling: Sampling, located: Located, window: Window, cut: float) -> Array:
    """`cut` is how far fixed-point code moves a coordinate."""
    if not window.kernel.edge_shares:
        return np.zeros(window.indices.shape, bool)
    support = window.kernel.radius * window.stretch
    reach = tie_reach(axis, located)[:, None] + cut
    if not is_power_of_two(sampling.stretch(axis)):
        # The radius is itself scaled by a rounded f.
        reach = reach + 3 * UNIT * support
    return np.asarray(np.abs(np.abs(window.offsets) - support) < reach)


def shares_at_jumps(window: Window, tied: Array, edges: EdgeShares | None) -> Array | None:
    """How much of the kernel's shape each tap gets, wherever the coordinate moves. None without a jump."""
    if not window.kernel.edge_shares:
        return None
    exact = window.kernel.shares(window.distances())
    return np.where(tied, np.where(window.offsets < 0, *edges), exact) if edges else exact


def other_edges(window: Window, tied: Array) -> tuple[EdgeShares, ...]:
    """Every way to settle the tied taps: one share for all those on the left, one for those on the right."""
    tied, shares = tied & window.kept, window.kernel.edge_shares
    if not tied.any():
        return ()
    sides = window.offsets < 0, window.offsets > 0
    left, right = (shares if (tied & side).any() else shares[:1] for side in sides)
    return tuple(product(left, right))

"""Resizing 8-bit colours weighted by the opacity in their last channel."""

from dataclasses import replace

import numpy as np

from ..accepted import Accepted, Array, Range
from .masks import with_each_range

OPAQUE = 255
# Premultiplied colours are stored rounded, by half a step under each weight. sum(|weight|) is below 4.
PREMULTIPLY_STEPS = 2


def premultiplied(source: Array) -> Array:
    weighted = source.astype(np.float64)
    weighted[:, :-1] *= weighted[:, -1:] / OPAQUE
    return weighted


def unpremultiplied(accepted: Accepted, overshoots: bool) -> Accepted:
    # Without negative weights, sum(|weight|) is 1.
    margin = PREMULTIPLY_STEPS if overshoots else 1

    def divided(colours: Array, opacities: Array, shift: int = 0) -> Array:
        result = np.clip(colours, 0, OPAQUE).astype(np.float64)
        divisor = np.clip(opacities[:, -1:], 2.0**-10, OPAQUE).astype(np.float64)
        result[:, :-1] = np.clip((result[:, :-1] + shift) * OPAQUE / divisor, 0, OPAQUE)
        return result

    def quotient(held: Range) -> Range:
        # The division may round either way: Pillow truncates it.
        low, high = divided(held.low, held.high, -margin), divided(held.high, held.low, margin)
        return Range(np.floor(low).astype(np.uint8), np.ceil(high).astype(np.uint8))

    judged = np.ones(accepted.exact.shape, bool)
    for held in (*accepted.ranges, *accepted.ties):
        judged[:, :-1] &= held.low[:, -1:] > 0
    if accepted.judged is not None:
        judged &= accepted.judged
    exact = divided(accepted.exact, accepted.exact)
    return replace(with_each_range(accepted, quotient), exact=exact, judged=judged, unbiased=False)

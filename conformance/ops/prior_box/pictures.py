"""The expected and the actual boxes, overlaid on the image."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from conformance.core.op.figures import Comparison, Figure, boxes, floats, plot, spread, window
from conformance.reference.prior_box.spec import PriorBoxSpec

_MOST_BOXES = 12
_VARIANCES = 16
# The two rows of the output.
_CORNER_ROW, _VARIANCE_ROW = 0, 1


def draw(comparison: Comparison) -> Iterator[Figure]:
    actual, expected = comparison.actual, comparison.expected
    spec = cast(PriorBoxSpec, comparison.trial.spec)
    if actual.shape[:-1] != expected.shape[:-1] or actual.shape[-1] % 4:
        return
    _, row, position = comparison.worst
    if row == _VARIANCE_ROW:
        view = window(expected.shape[-1], position, _VARIANCES)
        places = np.arange(view.start, view.stop)
        wanted, got = floats(expected[0, 1, view]), floats(actual[0, 1, view])
        yield plot("Variances", "index", [("expected", places, wanted), ("actual", places, got)], joined=True)
    height, width = spec["image"]
    to_pixels = np.array([width, height] * 2) if spec["normalized_bbox"] else 1
    wanted, got = (array[0, 0].reshape(-1, 4) for array in (expected, actual))
    chosen, title = spread(np.arange(max(len(wanted), len(got))), _MOST_BOXES), "Boxes"
    if comparison.outside is not None and comparison.outside[0, 0].any():
        out = np.flatnonzero(comparison.outside[0, 0].reshape(-1, 4).any(axis=1))
        chosen = spread(out, _MOST_BOXES - 1)
        if row == _CORNER_ROW:
            chosen = np.union1d(chosen, [position // 4])
        title = f"{len(chosen)} of the {len(out):,} boxes that are out of range"
    wanted, got = (floats(corners[chosen[chosen < len(corners)]]) * to_pixels for corners in (wanted, got))
    yield boxes(title, (width, height), [("expected", wanted), ("actual", got)])

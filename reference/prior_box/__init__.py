"""Prior-box, as docs/ops/prior-box.md defines it."""

from collections.abc import Sequence

import numpy as np

from ..accepted import FULL_PRECISION, Accepted, Array, Expectation, Precision, Range
from ..formats import FLOAT32, FLOAT64, FORMATS
from .boxes import cell_boxes, size_unit
from .spec import PriorBoxSpec

# The longest chain to a corner. The centre: offset and step as floats, a sum, a product (4). The half size:
# size and ratio as floats, 1 / r, a root, a quotient (4, as a root halves the error before it).
# Either is then added to the other and scaled by a rounded 1 / image (3). One is spare, for MXNet's sizes.
CORNER_ROUNDOFFS = 8


def _corners(spec: PriorBoxSpec, boxes: Array, axis: int, roundoff: float) -> Array:
    """Along y (axis 0) or x (1): the exact value, low and high, by cell, box, offset and near or far side."""
    cells, image = spec["feature"][axis], spec["image"][axis]
    step = spec["step"][axis] * size_unit(spec) if spec["step"] else image / cells
    cell = np.arange(cells).reshape(-1, 1, 1, 1)
    offset = np.array(spec["offset_w" if axis else "offset_h"]).reshape(-1, 1)
    half, shift = boxes[1 - axis] / 2, boxes[3 - axis]
    dense = bool(spec.get("fixed_size"))

    exact = (cell + offset) * step + (shift + half * (-1, 1))
    magnitude = (cell + np.abs(offset)) * step + half
    if dense:
        # On the way to its centre, a dense box adds terms of up to its fixed size.
        magnitude = magnitude + np.sqrt(boxes[0] * boxes[1])
    if spec["normalized_bbox"]:
        exact, magnitude = exact / image, magnitude / image
    else:
        exact, magnitude = exact - (0, 1), magnitude + 1
    ends = exact + np.multiply.outer((0, -1, 1), magnitude * (CORNER_ROUNDOFFS * roundoff))
    if dense:
        ends = ends.clip((0, -np.inf), (np.inf, 1))
    return np.asarray(ends.clip(0, 1) if spec["clip"] else ends)


def _laid_out(y: Array, x: Array, variance: Array) -> Array:
    """The output, from each axis's corners. Adding zeros interleaves them in one contiguous pass."""
    rows, columns = (np.zeros((*axis.shape, 2), axis.dtype) for axis in (y, x))
    columns[..., 0], rows[..., 1] = x, y
    output = np.empty((2, len(y), len(x), rows[0].size), y.dtype)
    np.add(rows.reshape(len(y), 1, -1), columns.reshape(len(x), -1), out=output[0])
    variances = np.empty((columns.size // 4, 4), y.dtype)
    variances[:] = variance
    output[1] = variances.reshape(len(x), -1)
    return output.reshape(1, 2, -1)


def expectation(
    spec: PriorBoxSpec, inputs: Sequence[Array], precision: Precision = FULL_PRECISION
) -> Expectation:
    own, result = FORMATS[spec["dtype"]], FORMATS[spec.get("output_dtype", spec["dtype"])]
    held = FORMATS[precision.intermediate] if precision.intermediate else None
    working = FLOAT64 if own is FLOAT64 and not held else FLOAT32
    # In float64 the reference's own arithmetic errs as much as a backend's.
    roundoff = working.roundoff + FLOAT64.roundoff
    boxes = np.array(cell_boxes(spec)).T.reshape(4, -1, 1, 1)
    y, x = (_corners(spec, boxes, axis, roundoff) for axis in (0, 1))
    variance = np.array(spec["variance"])

    def stored(values: Array) -> Array:
        return result.round(own.round(values))

    def widened(values: Array, outward: np.ufunc) -> Array:
        return stored(outward(values, held.round(values)) if held else values)

    with np.errstate(over="ignore"):
        exact = _laid_out(y[0], x[0], variance)
        low, high = (
            _laid_out(widened(y[end], outward), widened(x[end], outward), widened(variance, outward))
            for end, outward in ((1, np.minimum), (2, np.maximum))
        )
        if result is not own:
            exact = own.round(exact).astype(np.float64)
    return Expectation.of(Accepted(exact, result.dtype, (Range(low, high),)))

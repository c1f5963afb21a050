"""What the models share: filtering an input by taps of their own."""

from collections.abc import Callable

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import Array
from conformance.ops.resize.wrong_answers.axes import along_axis, axes_of, coordinates_of
from conformance.reference.resize.coordinates import Axis
from conformance.reference.resize.filters import named_filter

# What float32 weights and sums may stray by, as a share of the magnitudes that are summed.
ROUNDING = 2.0**-19

Taps = tuple[Array, Array]
"""The input positions that each output reads, and their weights: two arrays of [outputs, taps]."""


def filtered(values: Array, taps: dict[int, Taps], clamped: bool = False) -> Array:
    """The last axis first. `clamped` holds each pass to the range of uint8."""
    for number, (positions, weights) in reversed(taps.items()):
        terms = [
            np.take(values, positions[:, tap], number, mode="clip")
            * along_axis(weights[:, tap], number, values.ndim)
            for tap in range(positions.shape[1])
        ]
        values = np.clip(sum(terms), 0, 255) if clamped else np.asarray(sum(terms))
    return values


def is_filtered_by(answer: Answer, taps_of: Callable[[Axis], Taps], steps: float = 0) -> Array:
    """`steps` is what an integer kernel's own rounding may add."""
    require(answer.spec["inputs"][0].get("quant") == answer.spec.get("output_quant"))
    source = answer.trial.inputs[0].astype(np.float64)
    taps = {number: taps_of(axis) for number, axis in axes_of(answer).items()}
    unweighted = {number: (positions, np.ones(positions.shape)) for number, (positions, _) in taps.items()}
    count = np.prod([positions.shape[1] for positions, _ in taps.values()])
    reach = ROUNDING * filtered(np.abs(source), unweighted) / np.sqrt(count)
    return answer.is_near(filtered(source, taps, "intermediate" in answer.spec), reach + steps)


def filter_weights(answer: Answer, distances: Array) -> Array:
    kernel = named_filter(answer.spec["mode"], answer.spec["cubic_a"], answer.spec["lobes"])
    return np.where(np.abs(distances) < kernel.radius, kernel.shape(np.abs(distances)), 0)


def normalized(positions: Array, weights: Array, length: int) -> Taps:
    weights = np.where((positions >= 0) & (positions < length), weights, 0)
    return positions, weights / weights.sum(axis=1, keepdims=True)


def filter_taps(answer: Answer, axis: Axis) -> Taps:
    """The case's own filter, also at coordinates outside the input."""
    require(answer.spec["mode"] in ("linear", "cubic"))
    stretch = max(1 / float(axis.scale), 1) if answer.spec["antialias"] else 1
    centres, reach = coordinates_of(axis), int(2 * stretch) + 1
    positions = np.floor(centres).astype(np.int64)[:, None] + np.arange(-reach, reach + 1)
    weights = filter_weights(answer, (positions - centres[:, None]) / stretch)
    if answer.spec["border"] == "exclude":
        return positions, np.nan_to_num(normalized(positions, weights, axis.length)[1])
    return positions, weights / weights.sum(axis=1, keepdims=True)

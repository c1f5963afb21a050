"""The mean error of an output. Ranges that are a few steps wide would hide truncation, or a small gain."""

from dataclasses import dataclass

import numpy as np

from conformance.core.tensors import Array
from conformance.reference.accepted import Accepted
from conformance.reference.formats import FORMATS, comparable

FEWEST_OUTPUTS = 1000
# Halfway between rounding, whose mean error is 0, and truncation, whose mean error is 0.5.
BIAS_LIMIT = 0.25
# Beyond the mean error of a correct variant: for code that differs from it in detail, and for chance.
_VARIANT_MARGIN = BIAS_LIMIT / 2
_STANDARD_ERRORS = 4
# Where taps cancel, a float's error is many steps of the small result, and would drown the rest.
_WIDEST_RANGE_IN_STEPS = 128
_FEWEST_DISTINCT = 250


@dataclass(frozen=True)
class Bias:
    """A mean error that correct code does not reach: the mean of `(output - right) / steps` over `sample`."""

    mean: float
    low: float
    high: float
    in_magnitude: bool
    """Whether errors count away from zero. Their `steps` then have the sign of the exact value."""
    sample: Array
    """Flat indices."""
    steps: Array

    def __str__(self) -> str:
        measure = " in magnitude" if self.in_magnitude else ""
        return (
            f"mean error{measure} is {self.mean:+.2f} steps over {self.sample.size:,} outputs; "
            f"correct code stays within {self.low:+.2f} to {self.high:+.2f}"
        )


def find_bias(values: Array, accepted: Accepted) -> Bias | None:
    if values.size < FEWEST_OUTPUTS or not np.any(accepted.unbiased):
        return None
    sample, steps = _sample(values, accepted)
    if sample.size < FEWEST_OUTPUTS:
        return None
    right = comparable(accepted.nominal()).take(sample).astype(np.float64)
    exact, errors = accepted.exact.take(sample), values.take(sample) - right
    measures = {False: steps, True: np.copysign(steps, exact)}
    if all(abs(np.mean(errors / unit)) <= BIAS_LIMIT for unit in measures.values()):
        return None
    kept: Array | slice = slice(None)
    if accepted.dtype.kind not in "iu":
        # Correct float code errs alike on equal outputs, so each value counts once.
        kept = np.unique(exact.astype(np.float32), return_index=True)[1]
        if kept.size < _FEWEST_DISTINCT:
            return None
    sample, right, errors = sample[kept], right[kept], errors[kept]
    units = np.array([unit[kept] for unit in measures.values()])
    in_steps = errors / units
    means = in_steps.mean(axis=1)
    margins = _VARIANT_MARGIN + _STANDARD_ERRORS * in_steps.std(axis=1) / np.sqrt(sample.size)
    low, high = np.minimum(-BIAS_LIMIT, -margins), np.maximum(BIAS_LIMIT, margins)
    # Each variant costs a whole resize, so they are derived only until one accounts for the error.
    variants = iter(accepted.variants)
    while (outside := (means < low) | (means > high)).any():
        if (variant := next(variants, None)) is None:
            first = int(outside.argmax())
            ends = float(low[first]), float(high[first])
            return Bias(float(means[first]), *ends, list(measures)[first], sample, units[first])
        correct = ((variant.take(sample) - right) / units).mean(axis=1)
        low, high = np.minimum(low, correct - margins), np.maximum(high, correct + margins)
    return None


def _sample(values: Array, accepted: Accepted) -> tuple[Array, Array]:
    """The flat indices of the outputs that count, and the spacing of the output type at each."""
    exact, main = accepted.exact, accepted.ranges[0]
    counts = accepted.unbiased & main.holds(values)
    if accepted.judged is not None:
        counts &= accepted.judged
    if accepted.dtype.kind in "iu":
        # Either neighbour of a half is right.
        sample = np.flatnonzero(counts & (np.abs(exact - np.floor(exact) - 0.5) > 2**-6))
        return sample, np.ones(sample.size)
    held = FORMATS[accepted.dtype.name]
    steps, width = held.ulp(exact), main.high - main.low
    counts &= (np.abs(exact) >= held.tiny) & (width > 0) & (width <= _WIDEST_RANGE_IN_STEPS * steps)
    sample = np.flatnonzero(counts)
    return sample, steps.take(sample)

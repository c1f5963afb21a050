"""How far two correct computations of a tensor may lie apart, where the reference has no range for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conformance.core.tensors import FLOATS, Array


class Grain(NamedTuple):
    """The coarseness of an arithmetic, relative to the size of the values."""

    one_op: float
    """The error that one op may make, whatever its algorithm and the order of its sums."""
    nudge: float
    """A change to an input that stands for the rounding of the ops before it."""


GRAINS = {
    # A quarter of float16's largest rounding error, so that no half type passes for float32. That leaves
    # 1,024 float32 steps for long sums, Winograd's transforms and polynomial approximations.
    "float32": Grain(2**-13, 2**-19),
    # The others allow four steps of the type, and nudge by one.
    "float16": Grain(2**-8, 2**-10),
    "bfloat16": Grain(2**-5, 2**-7),
    "int8": Grain(2**-5, 2**-7),
}
FINE = GRAINS["float32"]

NUDGED_RUNS = 3
# Three runs give only a rough figure for the largest effect of a nudge.
_MARGIN = 4
# Approximations of sigmoid, tanh and erf are good to a few float32 steps of 1, however small their result.
_NEAR_ZERO = 2**-20
_CODES = 1
_TELLING = 1 / 8
_SAMPLE = 2**16


@dataclass(frozen=True)
class Gap:
    """How far a tensor is from the values that it should have."""

    error: float
    """The largest difference; infinite for a stray NaN or another shape."""
    magnitude: float
    """The largest of the right values, in size."""
    excess: float
    """The largest ratio of a difference to what rounding explains."""
    in_steps: bool = False
    """The tensor is quantized, and these figures are codes."""
    telling: bool = True
    """False if rounding explains so much that a gross fault could hide in it."""
    shapes: tuple[list[int], list[int]] | None = None
    """The shape that it has and the right one, if they differ."""

    @property
    def is_rounding(self) -> bool:
        return self.excess <= 1


class Noise(NamedTuple):
    """A tensor from the same inputs, and from nudged ones."""

    plain: Array
    nudged: Sequence[Array]


def agree(gaps: Mapping[str, Gap]) -> bool:
    return bool(gaps) and all(each.is_rounding for each in gaps.values())


def is_float(array: Array) -> bool:
    return array.dtype.name in FLOATS


def nudged(array: Array, grain: Grain, quantized: bool, random: np.random.Generator) -> Array:
    """The array with each element moved as rounding might move it. Plain integers are exact, and stay."""
    if not quantized and not is_float(array):
        return array
    moves = random.integers(-1, 2, array.shape, np.int8)
    if quantized:
        limits = np.iinfo(array.dtype)
        return np.asarray((array.astype(np.int64) + moves).clip(limits.min, limits.max), array.dtype)
    with np.errstate(all="ignore"):
        moved = (array * (1 + moves * np.float32(grain.nudge))).astype(array.dtype)
    return np.where(np.isfinite(moved), moved, array)


def gap(
    got: Array,
    right: Array,
    grain: Grain,
    quantized: bool = False,
    noise: Noise | None = None,
    near_zero: float = _NEAR_ZERO,
) -> Gap:
    """Where `right` is not finite, the op is taken to be undefined, and any value passes."""
    plain, runs = noise or Noise(right, [])
    steady = [run for run in runs if run.shape == plain.shape == right.shape]
    with np.errstate(all="ignore"):
        sizes = np.abs(right.astype(np.float64)).ravel()
        finite = np.isfinite(sizes)
        sizes[~finite] = 0
        magnitude = float(sizes.max(initial=0))
        if got.shape != right.shape:
            # A length that rounding changes, such as a count of detections, proves nothing.
            varies = any(run.shape != plain.shape for run in runs)
            return Gap(
                np.inf,
                magnitude,
                0 if varies else np.inf,
                quantized,
                not varies,
                (list(got.shape), list(right.shape)),
            )
        errors = _differences(got, right, finite)
        typical = _typical(sizes)
        if is_float(right):
            allowed = grain.one_op * (sizes + typical) + near_zero
        else:
            allowed = np.full(sizes.shape, float(_CODES if quantized else 0))
        if steady and errors.any():
            moves = np.max([_differences(run, plain, finite) for run in steady], axis=0)
            allowed += _MARGIN * _largest_at_each_size(moves, np.maximum(sizes, typical))
        excess = float(np.nan_to_num(errors / allowed, nan=0, posinf=np.inf).max(initial=0))
    error = float(errors.max(initial=0))
    # What passes only thanks to the nudges must still be small beside the values.
    span = float(np.ptp(right.astype(np.float64))) if quantized and right.size else magnitude
    telling = error <= max(_TELLING * span, _CODES if quantized else near_zero) or excess > 1
    return Gap(error, magnitude, excess, quantized, telling and bool(finite.any() or not right.size))


def near_zero_after(inputs: Sequence[Array]) -> float:
    """The absolute error of an op on these inputs. Tiny inputs do not excuse a tiny result."""
    largest = max((float(np.nanmax(np.abs(x), initial=0)) for x in inputs if is_float(x)), default=1)
    return _NEAR_ZERO * min(largest, 1)


def _differences(got: Array, right: Array, finite: Array) -> Array:
    differences = np.abs(got.astype(np.float64) - right.astype(np.float64)).ravel()
    if not is_float(right):
        # Integers past 2^53 may differ by less than float64 sees.
        return np.asarray(np.maximum(differences, (got != right).ravel()))
    return np.where(finite, np.nan_to_num(differences, nan=np.inf, posinf=np.inf), 0)


def _typical(sizes: Array) -> float:
    """The median size but for zeros. A sum that cancels keeps the rounding error of such terms."""
    sample = sizes[:: sizes.size // _SAMPLE | 1]
    return float(np.median(sample[sample > 0])) if sample.any() else 0


def _largest_at_each_size(noise: Array, sizes: Array) -> Array:
    """For each element, the largest noise of any element up to its own power of two.

    So the noise of a detector's coordinates does not excuse its scores, which share their tensor.
    """
    powers = np.frexp(sizes)[1]
    powers -= powers.min()
    largest = np.zeros(powers.max() + 1)
    np.maximum.at(largest, powers, noise)
    return np.asarray(np.maximum.accumulate(largest)[powers])

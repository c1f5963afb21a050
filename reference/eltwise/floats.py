"""Float operations, evaluated in float64.

Each gives the range of its result before the last rounding; rounding the two ends then gives the
accepted range. So an operation with no error of its own is correctly rounded: for types of up to 24 bits,
rounding a sum or product through float64 gives the same as rounding it once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from ..accepted import Accepted, Array, Precision, Range
from ..formats import FLOAT32, FLOAT64, FORMATS, Format
from .predicates import PREDICATES
from .ranges import any_of, around, both, either, exactly, to_float
from .spec import EltwiseSpec

# OpenCL's limits for single precision. Multiplying by a rounded reciprocal stays within 1.5.
DIVISION_ULPS = 2.5
POW_ULPS = 16
# An ulp is at most two roundoffs.
DIVISION_ROUNDOFFS = 2 * DIVISION_ULPS
SELECTING = ("min", "max", "mod", "fmod", "prelu")
"""The operations that may choose between values by comparing them."""


@dataclass(frozen=True)
class Arithmetic:
    """What an operation needs to know besides its operands."""

    format: Format
    coeff: Sequence[float] | None = None
    weight_bits: int | None = None
    ignore_nan: bool = False

    def relative(self, roundoffs: float) -> float:
        """The error of that many roundings in a row, the last left out. The reference makes them too."""
        both_roundoffs = self.format.roundoff + FLOAT64.roundoff
        own_last = FLOAT64.roundoff * (roundoffs > 1)
        return float(np.expm1((roundoffs - 1) * both_roundoffs)) + own_last

    def within_ulps(self, exact: Array, ulps: float) -> Accepted:
        # The last rounding is half an ulp of the limit. In float64, the reference's own is added back.
        return around(exact, self.format.ulp(exact) * (ulps if self.format is FLOAT64 else ulps - 0.5))


def weight_error(weight: float, bits: int | None) -> float:
    """A fixed-point weight, rounded or truncated, is less than one unit off; none if it fits."""
    return 0 if bits is None or weight * 2**bits % 1 == 0 else 2.0**-bits


def _total(terms: Sequence[Array]) -> Array:
    return np.asarray(reduce(np.add, terms))


def _accumulated(terms: Sequence[Array], roundoffs: float, how: Arithmetic) -> tuple[Array, Array | None]:
    """The error of a sum in any order, and where no order overflows."""
    magnitude = _total([np.abs(term) for term in terms])
    relative = how.relative(roundoffs)
    # Each term and each partial sum may flush to zero.
    error = magnitude * relative + 2 * len(terms) * how.format.tiny
    limit = how.format.largest / (1 + relative)
    if magnitude.max() <= limit:
        return error, None
    finite = _total([np.where(np.isfinite(term), np.abs(term), 0) for term in terms])
    return error, (finite <= limit) | np.isnan(magnitude)


def _sum(values: Sequence[Array], how: Arithmetic) -> Accepted:
    terms, roundoffs, judged = list(values), len(values) - 1, None
    if how.coeff:
        terms = [value * weight for value, weight in zip(values, how.coeff, strict=True)]
        # A weight other than 1 or -1 is rounded, and so is its product.
        roundoffs += 2 * any(abs(weight) != 1 for weight in how.coeff)
    if roundoffs <= 1:
        return around(_total(terms))
    error, judged = _accumulated(terms, roundoffs, how)
    for value, term, weight in zip(values, terms, how.coeff or (), strict=False):
        flushed = abs(weight) if abs(weight) < how.format.tiny else 0
        if lost := max(flushed, weight_error(weight, how.weight_bits)):
            error = error + lost * np.abs(value)
        if how.format is FLOAT64 and abs(weight) > 1:
            judged = both(judged, np.isfinite(term) == np.isfinite(value))
    return around(_total(terms), error, judged)


def _mean(values: Sequence[Array], how: Arithmetic) -> Accepted:
    count = len(values)
    error, judged = _accumulated(values, count - 1 + DIVISION_ROUNDOFFS, how)
    # Dividing each term first may flush it.
    return around(_total(values) / count, error / count + count * how.format.tiny, judged)


def _chain(step: np.ufunc, roundoffs: float, values: Sequence[Array], how: Arithmetic) -> Accepted:
    """A fold of products or quotients: relative errors add while every partial result is normal."""
    relative = how.relative(roundoffs * (len(values) - 1))
    exact, judged = values[0], None
    for position, value in enumerate(values[1:], 2):
        before, exact = exact, step(exact, value)
        if position < len(values):
            size = np.abs(exact)
            normal = (size * (1 - relative) >= how.format.tiny) & (
                size <= how.format.largest / (1 + relative)
            )
            if not normal.all():
                special = (before == 0) | (value == 0) | ~np.isfinite(before) | ~np.isfinite(value)
                judged = both(judged, normal | special)
    # A subnormal result is rounded on a coarser grid than its relative error allows for.
    error = np.abs(exact) * relative + roundoffs * how.format.tiny * 2 * how.format.roundoff
    return around(exact, error, None if judged is None else np.broadcast_to(judged, np.shape(exact)))


def _prod(values: Sequence[Array], how: Arithmetic) -> Accepted:
    return around(values[0] * values[1]) if len(values) == 2 else _chain(np.multiply, 1, values, how)


def _div(values: Sequence[Array], how: Arithmetic) -> Accepted:
    if len(values) == 2:
        return how.within_ulps(values[0] / values[1], DIVISION_ULPS)
    return _chain(np.divide, DIVISION_ROUNDOFFS, values, how)


def _whole_quotient(whole: np.ufunc, values: Sequence[Array], how: Arithmetic) -> Accepted:
    """Every whole number that the quotient's range reaches; those other than the exact one are ties."""
    dividend = values[0]
    # The whole limit with no rounding of its ends: Python's floor division never rounds the quotient itself.
    quotient = how.within_ulps(dividend / values[1], DIVISION_ULPS + 0.5)
    low, high, tiny = quotient.ranges[0].low, quotient.ranges[0].high, how.format.tiny
    # No error changes the sign. A negative quotient floors to -1 however small, or to 0 if it underflows.
    negative = np.signbit(quotient.exact) & (dividend != 0)
    low = whole(np.where(negative, np.minimum(low, -tiny), np.maximum(low, 0)))
    high = whole(np.where(np.abs(high) < tiny, 0, high))
    # Between neighbours lie fractions, which must not pass.
    ties = (Range(low, np.where(high - low > 1, high, low)), Range(high, high))
    accepted = replace(around(whole(quotient.exact)), ties=ties)
    if whole is np.floor and (infinite := np.isinf(dividend)).any():
        # Python's floor division goes through the remainder, which is NaN here.
        return replace(accepted, nan_passes=any_of(accepted.nan_passes, infinite))
    return accepted


def _mod(values: Sequence[Array], how: Arithmetic) -> Accepted:
    dividend, divisor = values
    rest = np.fmod(dividend, divisor)
    return around(np.where((rest != 0) & ((rest < 0) != (divisor < 0)), rest + divisor, rest))


def _squared_diff(values: Sequence[Array], how: Arithmetic) -> Accepted:
    exact = np.square(values[0] - values[1])
    # Squaring doubles the rounding of the difference, and is rounded itself.
    return around(exact, exact * how.relative(3))


def _prelu(values: Sequence[Array], how: Arithmetic) -> Accepted:
    value, slope = values
    accepted = around(np.where(value < 0, value * slope, value))
    if np.isfinite(slope).all():
        return accepted
    # Zero belongs to either branch, and 0 times such a slope is NaN.
    return replace(accepted, nan_passes=any_of(accepted.nan_passes, (value == 0) & ~np.isfinite(slope)))


OPERATIONS: dict[str, Callable[[Sequence[Array], Arithmetic], Accepted]] = {
    "sum": _sum,
    "sub": lambda values, _: around(values[0] - values[1]),
    "prod": _prod,
    "div": _div,
    "min": lambda values, how: around(reduce(np.fmin if how.ignore_nan else np.minimum, values)),
    "max": lambda values, how: around(reduce(np.fmax if how.ignore_nan else np.maximum, values)),
    "mean": _mean,
    "pow": lambda values, how: how.within_ulps(_power(*values), POW_ULPS),
    "mod": _mod,
    "fmod": lambda values, _: around(np.fmod(values[0], values[1])),
    "floor_div": lambda values, how: _whole_quotient(np.floor, values, how),
    "round_div": lambda values, how: _whole_quotient(np.rint, values, how),
    "abs_diff": lambda values, _: around(np.abs(values[0] - values[1])),
    "squared_diff": _squared_diff,
    "prelu": _prelu,
}


def _power(base: Array, exponent: Array) -> Array:
    # np.power turns a lone exponent of 0.5 into a square root, which differs at -inf.
    return np.asarray(np.float_power(base, exponent))


def _evaluate(operation: str, operands: Sequence[Array], how: Arithmetic) -> Accepted:
    if operation in PREDICATES:
        return exactly(PREDICATES[operation](*operands))
    values = [operand.astype(np.float64, copy=False) for operand in operands]
    return to_float(OPERATIONS[operation](values, how), how.format)


def _flushed(operand: Array, tiny: float) -> Array:
    """The operand itself if it holds no subnormal."""
    small = np.abs(operand) < tiny
    return np.where(small, 0, operand) if small.any() and operand[small].any() else operand


def _flushing_or_not(operation: str, operands: Sequence[Array], how: Arithmetic) -> Accepted:
    """Hardware may read a subnormal operand as zero."""
    accepted, tiny = _evaluate(operation, operands, how), how.format.tiny
    flushed = [_flushed(operand, tiny) for operand in operands]
    if all(after is before for after, before in zip(flushed, operands, strict=True)):
        return accepted
    accepted = either(accepted, _evaluate(operation, flushed, how))
    if operation not in SELECTING:
        return accepted
    # Such hardware compares a subnormal as zero but copies its bits, so one may come out in place of a zero.
    involved = reduce(np.logical_or, [(operand != 0) & (np.abs(operand) < tiny) for operand in operands])
    zero_passes = reduce(np.logical_or, [span.holds(np.zeros(())) for span in accepted.ranges])
    main, copied = accepted.ranges[0], involved & zero_passes
    largest_subnormal = tiny * (1 - 2 * how.format.roundoff)
    subnormals = Range(
        np.where(copied, -largest_subnormal, main.low), np.where(copied, largest_subnormal, main.high)
    )
    return replace(accepted, ranges=(*accepted.ranges, subnormals))


def evaluate(spec: EltwiseSpec, inputs: Sequence[Array], own: Format, precision: Precision) -> Accepted:
    """The operation in the float type `own`, before activation."""
    operation = spec["operation"]
    how = Arithmetic(own, spec["coeff"], precision.weight_bits, spec["nan"] == "ignore")
    operands = [own.round(array) for array in inputs]
    accepted = _flushing_or_not(operation, operands, how)
    held = FORMATS.get(precision.intermediate or "", own)
    if held is own or (held is FLOAT32 and own is not FLOAT64):
        return accepted
    # The declared type holds the results, and may hold the operands too.
    for given in (operands, [held.round(operand) for operand in operands]):
        narrow = _flushing_or_not(operation, given, replace(how, format=held))
        accepted = either(accepted, narrow if operation in PREDICATES else to_float(narrow, own))
    return accepted

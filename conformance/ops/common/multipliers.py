"""Ways to hold a requantization multiplier wrongly. Each function gives the value that is used for it."""

import math
from collections.abc import Callable


def _seven_bits(multiplier: float) -> float:
    """Truncates the mantissa of a requantization multiplier to 7 bits."""
    mantissa, exponent = math.frexp(multiplier)
    return math.ldexp(math.floor(mantissa * 2**7), exponent - 7)


def _no_left_shift(multiplier: float) -> float:
    """Shifts a requantization multiplier right only, so one above 1 loses its exponent."""
    return math.frexp(multiplier)[0] if multiplier > 1 else multiplier


def _saturates(multiplier: float) -> float:
    """Holds a requantization multiplier in a fixed-point format that ends at 8."""
    return min(multiplier, 8)


def _short_right_shift(multiplier: float) -> float:
    """Shifts a requantization multiplier right by at most 4 bits."""
    mantissa, exponent = math.frexp(multiplier)
    return math.ldexp(mantissa, max(exponent, -4))


FLAWS: dict[str, Callable[[float], float]] = {
    "MultiplierOfSevenBits": _seven_bits,
    "MultiplierWithoutLeftShift": _no_left_shift,
    "MultiplierSaturates": _saturates,
    "MultiplierWithShortRightShift": _short_right_shift,
}

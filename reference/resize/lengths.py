"""Output lengths and scales. Case validation calls this, so it builds no arrays."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "floor": math.floor,
    "half_up": lambda length: math.floor(length + Fraction(1, 2)),
    "half_even": round,
}


class Target(NamedTuple):
    """What a case asks of one axis."""

    scale: Fraction
    lengths: tuple[int, ...]
    """The exact output length, then any other that floating point gives."""


@lru_cache(maxsize=1024)
def as_typed(number: float) -> Fraction:
    """The shortest decimal that reads back as `number`: 0.6 is 3/5."""
    return Fraction(repr(number))


def targets(
    lengths: Sequence[int],
    size: Sequence[int] | None,
    scale: Sequence[float] | None,
    aspect: str,
    rounding: str | None,
) -> list[Target]:
    """One target for each resized axis, whose input lengths are `lengths`."""
    if size is None:
        pairs = zip(lengths, scale or (), strict=True)
        return [_scaled(length, as_typed(factor), rounding or "floor") for length, factor in pairs]
    stretched = [
        Target(Fraction(wanted, length), (wanted,)) for length, wanted in zip(lengths, size, strict=True)
    ]
    if aspect == "stretch":
        return stretched
    common = (min if aspect == "not_larger" else max)(target.scale for target in stretched)
    return [
        target if target.scale == common else _scaled(length, common, rounding or "half_up")
        for length, target in zip(lengths, stretched, strict=True)
    ]


@lru_cache(maxsize=4096)
def _scaled(length: int, scale: Fraction, rounding: str) -> Target:
    to_length = ROUNDINGS[rounding]
    exact = to_length(length * scale)
    if not 0 < exact < 2**31:
        return Target(scale, (exact,))
    single = np.float32(float(scale))
    # In float64; in float64 from a scale stored as float32, as ONNX stores it; in float32.
    products = (length * float(scale), length * float(single), float(np.float32(length) * single))
    others = {to_length(Fraction(product)) for product in products} - {exact, 0}
    return Target(scale, (exact, *sorted(others)))

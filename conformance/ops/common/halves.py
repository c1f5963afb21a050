"""Ways to get the last step of half-type arithmetic wrong, which every op shares."""

import numpy as np

from conformance.core.tensors import Array


def toward_zero(values: Array, dtype: np.dtype[np.generic]) -> Array:
    """float32 values as a half type, truncated."""
    nearest = values.astype(dtype)
    too_far = np.abs(nearest.astype(np.float32)) > np.abs(values)
    return np.asarray(nearest.view(np.uint16) - too_far.astype(np.uint16)).view(dtype)


def in_float16_range(values: Array) -> Array:
    """Overflows where float16 does, and keeps the other values as they are."""
    return np.where(np.abs(values) > np.finfo(np.float16).max, values * np.inf, values)


def flushed(values: Array, exponent: int) -> Array:
    """Zero below 2^-exponent."""
    return np.where(np.abs(values) < 2.0**-exponent, 0, values)

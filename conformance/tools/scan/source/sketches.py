"""Short stand-ins for tensors, by which those of two models are paired without holding them all."""

from functools import lru_cache

import numpy as np

from conformance.core.tensors import Array

LENGTH = 251


def layouts(array: Array) -> list[Array]:
    """The array as it is, and as a converter may store it: with the channels first, or last."""
    return [array, np.moveaxis(array, -1, 1), np.moveaxis(array, 1, -1)] if array.ndim > 2 else [array]


@lru_cache(maxsize=64)
def _signs(rows: int) -> Array:
    return np.random.default_rng(0).choice([-1.0, 1.0], rows)


def sketch(array: Array) -> Array:
    """Sums of the elements with fixed random signs. Every element counts, and so does its place."""
    rows = -(-array.size // LENGTH)
    padded = np.zeros(rows * LENGTH)
    # A mask's infinities and huge values would drown the rest.
    padded[: array.size] = np.arcsinh(
        np.nan_to_num(array.astype(np.float64), posinf=1e9, neginf=-1e9)
    ).ravel()
    return np.asarray(_signs(rows) @ padded.reshape(rows, LENGTH))


def distance(first: Array, second: Array) -> float:
    """Of two sketches: 0 if they are equal, and about 1 if their tensors are unrelated."""
    scale = max(np.linalg.norm(first), np.linalg.norm(second))
    return float(np.linalg.norm(first - second) / scale) if scale else 0

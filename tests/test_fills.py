"""Stored cases and known divergences depend on every bit of every fill."""

import hashlib
from typing import get_args

import numpy as np
import pytest

from conformance.core.schema.fills import FILLS, Request, generate
from conformance.core.schema.inputs import Fill
from conformance.core.tensors import DTYPES, FLOATS, INTEGERS, numpy_dtype

DIGESTS = {
    "random": "2e88047958ee1e2f",
    "ramp": "125f7fcf0b5fe937",
    "checker": "0f5466cf7ec654a7",
    "extremes": "236a66b7a401cbd7",
    "flat": "9989fda5b6329d17",
    "impulse": "997a4fa1fdfb7c95",
    "wide": "60bf44e8dea501b5",
    "special": "67fbbc14cd54006d",
    "speckled": "27b0818a147aab88",
    "all_pairs": "cd683ff0e56f4267",
    "divisor": "3618ff667f8fe6e2",
}


def filled(fill, dtype, shape=(2, 3, 5, 11), bounds=None, seed=7, position=0):
    return generate(fill, Request(shape, numpy_dtype(dtype), bounds, seed, position))


def digest(fill):
    hashed = hashlib.sha256()
    for dtype in DTYPES:
        for bounds in (None, (0, 1) if dtype == "bool" else (3, 90)):
            for position in (0, 1):
                hashed.update(filled(fill, dtype, bounds=bounds, position=position).tobytes())
    return hashed.hexdigest()[:16]


def test_the_schema_offers_every_fill():
    assert set(get_args(get_args(Fill)[0])) == set(FILLS)


@pytest.mark.parametrize("fill", FILLS)
def test_bits_never_change(fill):
    assert digest(fill) == DIGESTS[fill]


@pytest.mark.parametrize("fill", FILLS)
@pytest.mark.parametrize("shape", [(), (1,), (2, 1, 3, 1, 2, 2)])
def test_shape_and_type_are_as_asked(fill, shape):
    for dtype in DTYPES:
        array = filled(fill, dtype, shape)
        assert isinstance(array, np.ndarray)
        assert (array.shape, array.dtype.name) == (shape, dtype)


@pytest.mark.parametrize("fill", ["random", "ramp", "checker", "extremes", "flat", "all_pairs"])
def test_values_stay_in_their_range(fill):
    for dtype in FLOATS + INTEGERS:
        values = filled(fill, dtype, bounds=(3, 90)).astype(np.float64)
        assert 3 <= values.min() <= values.max() <= 90


def test_seed_and_position_give_other_values():
    first = filled("random", "float32")
    assert not np.any(first == filled("random", "float32", seed=8))
    assert not np.any(first == filled("random", "float32", position=1))


@pytest.mark.parametrize("dtype", DTYPES)
def test_special_meets_every_pair_within_17_by_17(dtype):
    a, b = ([value.tobytes() for value in filled("special", dtype, (289,), position=at)] for at in (0, 1))
    assert len(set(zip(a, b, strict=True))) == len(set(a)) ** 2


@pytest.mark.parametrize("dtype", INTEGERS)
def test_an_integer_divisor_never_traps(dtype):
    values = set(filled("divisor", dtype).ravel().tolist())
    assert not values & {0, -1}
    assert (min(values) < 0) == dtype.startswith("int")

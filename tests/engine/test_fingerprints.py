"""A fingerprint survives another CPU's rounding, and no other change."""

import numpy as np
import pytest

from conformance.core.call import Outcome
from conformance.core.judging.fingerprints import Fingerprint, fingerprint
from conformance.core.judging.messages import is_message, lasting_form
from conformance.core.judging.trial import Trial
from conformance.ops import make_case


def product(dtype, length=1000, **keys):
    entry = {"name": "a", "op": "eltwise", "operation": "prod", "dtype": dtype, "shape": [length]}
    return Trial(make_case(entry | keys))


def recurs(trial, pinned, seen):
    first, second = (fingerprint(trial, Outcome("ok", out), trial.judge(out)) for out in (pinned, seen))
    return Fingerprint.parse(str(first)).agrees_with(second, seen)


def with_one(output, index, value):
    changed = output.copy()
    changed[index] = value
    return changed


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("length", [1, 30, 5000])
@pytest.mark.parametrize("fill", ["random", "wide"])
def test_floats_may_round_otherwise_but_not_change(seed, length, fill):
    trial, random = product("float32", length, fill=fill, seed=seed), np.random.default_rng(seed)
    wrong = trial.inputs[0] * trial.inputs[1] * np.float32(3)
    rounded_otherwise = wrong * (1 + random.integers(-8, 9, length) * 2.0**-23).astype(np.float32)
    assert recurs(trial, wrong, rounded_otherwise)
    index = np.abs(wrong).argmax()
    for other in (wrong * np.float32(1.01), -wrong, with_one(wrong, index, wrong[index] * 1.02), wrong * 0):
        assert not recurs(trial, wrong, other)
    assert not recurs(trial, wrong, with_one(wrong, index, np.nan))


def test_integers_recur_exactly_though_the_count_and_the_largest_error_stay():
    trial = product("int64", range=[1, 9])
    wrong = trial.expectation().at().nominal() + np.arange(1000) % 7 * 2**55
    assert recurs(trial, wrong, wrong.copy())
    assert not recurs(trial, wrong, with_one(wrong, 1, wrong[1] + 1))


@pytest.mark.parametrize("spoil", [lambda right: right[:-1], lambda right: right.astype(np.float64)])
def test_a_wrong_shape_or_type_is_pinned_with_its_values(spoil):
    trial = product("float32")
    wrong = spoil(trial.expectation().at().nominal())
    assert recurs(trial, wrong, wrong.copy())
    for other in (wrong * 0, wrong[::-1], wrong[:-1], wrong.astype(np.float16)):
        assert not recurs(trial, wrong, other)


def test_a_mean_error_is_pinned_with_its_direction():
    keys = {"mode": "linear", "dtype": "uint8", "shape": [1, 3, 20, 20], "size": [47, 53]}
    trial = Trial(make_case({"name": "a", "op": "resize", **keys}))
    exact = trial.expectation().at().exact
    down, up = np.floor(exact).astype(np.uint8), np.ceil(exact).astype(np.uint8)
    assert trial.judge(down).violation == trial.judge(up).violation == "truncation"
    assert recurs(trial, down, down.copy())
    assert not recurs(trial, down, up)


@pytest.mark.parametrize(
    ("seen", "later", "same"),
    [
        ("driver status 3", "driver status 3", True),
        ("driver status 3", "driver status 99 device lost", False),
        ("driver status 3", "driver status 33", False),
        ("driver status 3", "driver status 3\ndevice lost", False),
        ("status 0x80004005", "status 0x8007000e", False),
        ("a * b failed?", "a + b failed!", False),
        ("bad buffer at 0x7f3a5c001230", "bad buffer at 0x55d1c0ffee00", True),
        ("expected <number> here", "expected <number> here", True),
    ],
)
def test_only_the_addresses_of_a_message_are_left_open(seen, later, same):
    assert is_message(lasting_form(seen), later) == same

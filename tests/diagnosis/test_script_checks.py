"""The end of a script judges the whole output as the run does, in values of the output's type."""

import base64
import re
import sys
import zlib
from itertools import islice

import ml_dtypes
import numpy as np
import pytest

from conformance.core.call import Outcome
from conformance.core.judging.failure import Failure
from conformance.core.judging.readings import other_readings
from conformance.core.judging.trial import Trial
from conformance.core.op.observation import elements
from conformance.core.tensors import to_layout
from conformance.explain.reproduce.checks import check_source
from conformance.reference.accepted import FULL_PRECISION
from conformance.tools.fuzz.generating import random_cases
from tests.cases import new_trial


def check_of(trial, **more):
    """As for a call that crashed, of which no element is known to be wrong."""
    return check_source(Failure(trial, "run", Outcome("crash"), None, **more), FULL_PRECISION, None)


def passes(check, output):
    scope = {"y": output, "np": np, "ml_dtypes": ml_dtypes, "sys": sys, "zlib": zlib, "base64": base64}
    try:
        with np.errstate(all="ignore"):
            exec(check, scope | {"print": lambda *_, **__: None})
    except SystemExit as ending:
        return not ending.code
    return True


def nudged(output, random):
    """With one element some steps of its type away, or taken from another place."""
    other = output.copy()
    flat, at = other.reshape(-1), random.integers(output.size)
    if random.random() < 0.3:
        flat[at] = flat[at - 1]
    elif output.dtype == bool:
        flat[at] = not flat[at]
    else:
        bits = flat.view(f"i{output.itemsize}")
        bits[at : at + 1] += np.array(random.choice([-9, -2, -1, 1, 2, 4, 40]), bits.dtype)
    return other


@pytest.mark.parametrize("op", ["resize", "eltwise", "prior_box"])
def test_a_script_and_the_judge_agree(op):
    random, verdicts = np.random.default_rng(0), set()
    small = (case for case in random_cases(5, [op]) if elements(case) < 500)
    for trial in map(Trial, islice(small, 60)):
        check = compile(check_of(trial), "check", "exec")
        for shape in trial.expectation().shapes:
            [right] = to_layout([np.array(trial.expectation().at(shape).nominal())], trial.case.layout)
            for output in [right, *(nudged(right, random) for _ in range(12 if right.size else 0))]:
                verdicts.add(accepted := trial.judge(output).violation is None)
                assert passes(check, output) == accepted, trial.case.to_entry()
    assert verdicts == {True, False}


def test_a_script_expects_what_the_type_can_hold():
    inputs = [{"shape": [1, 1, 1, 4], "values": [0, 255, 255, 0]}]
    trial = new_trial(op="resize", mode="cubic", dtype="uint8", inputs=inputs, size=[1, 5])
    assert trial.expectation().at().exact.max() > 255.5
    assert max(map(float, re.findall(r"\d+(?:\.\d+)?", check_of(trial)))) == 255


def test_a_script_accepts_the_other_reading_of_a_specification():
    trial = new_trial(op="resize", mode="linear", shape=[1, 1, 1, 5], scale=[1, 1.15])
    open_keys = {"same_length": "unscaled"}
    [other] = other_readings(trial, open_keys)
    output = other.expectation().at().nominal()
    assert (passes(check_of(trial), output), passes(check_of(trial, open_keys=open_keys), output)) == (
        False,
        True,
    )

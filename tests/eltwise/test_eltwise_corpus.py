"""What the eltwise corpus promises to cover, and that correct code passes it."""

import math
from collections import defaultdict
from typing import get_args

import numpy as np
import pytest

from conformance.api import CaseView
from conformance.core.judging.trial import Trial
from conformance.core.schema.loader import CORPUS
from conformance.core.tensors import DTYPES
from conformance.ops import load_cases
from conformance.ops.eltwise.faults.plain import PlainEltwise
from conformance.reference.eltwise.spec import Channels, Operation

DIVISIONS = ("div", "mod", "fmod", "floor_div", "round_div")


@pytest.fixture(scope="module")
def cases():
    return load_cases([CORPUS / "eltwise"], "full")


@pytest.fixture(scope="module")
def default(cases):
    return [case for case in cases if case.tier == "default"]


def test_the_default_tier_has_the_whole_vocabulary(default):
    assert {case.operation for case in default} == set(get_args(Operation))
    assert {case.channels for case in default} == set(get_args(Channels))
    assert {case.dtype for case in default} == set(DTYPES)
    assert {case.dtype for case in default if case.quantized} == {"uint8", "int8", "int16"}
    assert {len(case.output_shape()) for case in default} == set(range(7))
    assert all(case.note and not case.tolerance for case in default)


def test_a_plain_implementation_passes_both_tiers(cases):
    for case in cases:
        if math.prod(case.output_shape()) < 2**21:
            trial = Trial(case)
            judgement = trial.judge(PlainEltwise().run(CaseView(case.id, trial.spec), trial.backend_inputs))
            assert judgement.violation is None, f"{case.id}: {judgement.message}"
            assert judgement.judged >= math.prod(case.output_shape()) / 3, case.id


def test_every_defined_8_bit_pair_is_judged(default):
    seen = defaultdict(lambda: np.zeros((256, 256), bool))
    for case in default:
        if case.name.startswith("all-pairs") and not case.quantized:
            a, b = np.broadcast_arrays(*case.arrays())
            assert Trial(case).expectation().at().judged is None
            seen[case.operation, case.dtype, case.overflow][a.view(np.uint8), b.view(np.uint8)] = True
    for operation in get_args(Operation):
        for dtype in ("uint8", "int8"):
            assert (operation, dtype, "wrap") in seen
    for (operation, dtype, _), pairs in seen.items():
        signed = dtype == "int8"
        counts = {"pow": 256 * (128 if signed else 256), "shift_left": 256 * 8, "shift_right": 256 * 8}
        assert pairs.sum() == (256 * 255 - signed if operation in DIVISIONS else counts.get(operation, 65536))


def test_few_cases_hold_a_division_that_can_kill_a_worker(cases):
    risky = [
        case.name
        for case in cases
        if case.operation in DIVISIONS
        and "int" in case.dtype
        and Trial(case).expectation().at().judged is not None
    ]
    assert set(risky) == {
        "quotient-does-not-fit",
        "divide-by-zero",
        "undefined-neighbours",
        "quantized-zero-by-zero",
    }

"""The default tier catches every planted fault. A survivor means a missing case or a loose range."""

from collections import Counter

import pytest

from conformance.core.op.fault import Fault
from conformance.ops import OPS, all_faults, load_cases, make_case
from conformance.ops.resize.faults.plain import PlainResize
from conformance.run.power.catches import catches, survivors


@pytest.mark.parametrize("op", OPS)
def test_the_default_tier_catches_every_fault(op):
    faults = [fault for fault in all_faults() if fault.op == op]
    assert faults
    assert [fault.name for fault in survivors(faults=faults, cases=load_cases())] == []


def test_there_are_a_hundred_faults_with_distinct_names():
    names = Counter((fault.op, fault.name) for fault in all_faults())
    assert len(names) >= 100
    assert max(names.values()) == 1


def test_a_correct_backend_survives_and_a_catch_names_its_case():
    class Doubles(PlainResize):
        def store(self, result):
            return super().store(result * 2)

    right, wrong = (
        Fault(backend.__name__, "resize", "test", "", backend) for backend in (PlainResize, Doubles)
    )
    case = make_case(
        {"name": "only", "op": "resize", "mode": "linear", "shape": [1, 1, 3, 3], "size": [4, 4]}
    )
    found = catches([right, wrong], [case])
    assert found[right] is None
    assert (found[wrong].trial.case.id, found[wrong].judgement.violation) == ("only", "values")

"""The expected outputs of ONNX's own node tests lie in our ranges."""

import warnings
from collections import Counter

import numpy as np
import pytest
from onnx import helper
from onnx.backend.test.case.node import collect_testcases

from conformance.api import Unsupported
from conformance.core.judging.trial import Trial
from conformance.formats.onnx.eltwise import OPERATIONS
from conformance.formats.onnx.reading.eltwise import eltwise_entry
from conformance.ops import make_case


def described(arrays):
    return [{"shape": list(array.shape), "dtype": array.dtype.name} for array in arrays]


def test_every_node_test_passes():
    with warnings.catch_warnings(action="ignore"):
        node_tests = collect_testcases()
    passed, declined, undefined = Counter(), [], []
    for test in node_tests:
        nodes = test.model.graph.node
        if len(nodes) != 1 or nodes[0].op_type not in OPERATIONS:
            continue
        inputs, outputs = ([np.asarray(value) for value in values] for values in test.data_sets[0])
        try:
            entry = eltwise_entry(nodes[0], described(inputs))
        except Unsupported:
            declined.append(test.name)
            continue
        judgement = Trial(make_case({"name": test.name, **entry}), inputs).judge(outputs[0])
        assert judgement.violation is None, f"{test.name}: {judgement.message}"
        if judgement.judged == outputs[0].size:
            passed[nodes[0].op_type] += 1
        else:
            undefined.append(test.name)
    assert passed.keys() == OPERATIONS.keys()
    assert passed.total() >= 150
    assert [name for name in declined if "one_input" not in name and "string" not in name] == []
    # ONNX defines shift counts outside the type's width, and we do not.
    assert [name for name in undefined if not name.endswith(("shift_ge_width", "negative_shift"))] == []


@pytest.mark.parametrize(
    "node",
    [
        helper.make_node("Relu", ["a"], ["y"]),
        helper.make_node("Add", ["a", "b"], ["y"], domain="com.example"),
        helper.make_node("Add", ["a", "b"], ["y"], broadcast=1, axis=0),
    ],
)
def test_a_node_that_no_case_states_is_declined(node):
    with pytest.raises(Unsupported):
        eltwise_entry(node, described([np.zeros(2), np.zeros(2)]))

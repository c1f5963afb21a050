"""The reference against an independent slow version, and against ONNX's own tests."""

import warnings
from functools import cache

import numpy as np
from hypothesis import given
from onnx import helper

from conformance.core.judging.judge import judge
from conformance.core.judging.trial import Trial
from conformance.formats.onnx.reading.resize import resize_entry
from conformance.ops import make_case
from conformance.reference.resize.speed import tiles
from tests.cases import seeded
from tests.resize.exact_resize import exact_resize
from tests.resize.resize_cases import corpus_trials, random_resizes, trial


def assert_exact(each):
    accepted, slow = each.expectation().at(), exact_resize(each.spec, each.inputs[0])
    assert accepted.exact.shape == slow.shape == each.case.output_shape()
    judged = np.broadcast_to(True if accepted.judged is None else accepted.judged, slow.shape)
    assert not (judged & np.isnan(slow)).any()
    if each.spec["border"] != "undefined":
        assert (judged | np.isnan(slow)).all()
    size = max(np.abs(each.inputs[0].astype(np.float64)).max(), 50)
    np.testing.assert_allclose(accepted.exact[judged], slow[judged], rtol=1e-11, atol=1e-11 * size)


@seeded(500)
@given(random_resizes(7, 200))
def test_values_match_exact_fractions(each):
    assert_exact(each)


@seeded(40)
@given(random_resizes(150, 1000).filter(lambda each: len(each.spec["axes"]) == 1))
def test_long_rows_match_exact_fractions(each):
    assert_exact(each)


def test_a_scale_of_many_digits_stays_exact():
    assert_exact(trial(mode="linear", shape=[1, 1, 900], scale=[1.2345678901234567]))


@seeded(60)
@given(random_resizes(150, 50_000, fills=("random", "speckled")))
def test_tiling_changes_nothing(each):
    whole = each.expectation().at()
    usual, tiles.TILE_ELEMENTS = tiles.TILE_ELEMENTS, 500
    try:
        tiled = Trial(each.case).expectation().at()
    finally:
        tiles.TILE_ELEMENTS = usual
    size = np.nanmax(np.abs(whole.exact), where=np.isfinite(whole.exact), initial=1)
    np.testing.assert_allclose(tiled.exact, whole.exact, atol=1e-12 * size)
    for end in ("low", "high"):
        ends = (getattr(accepted.ranges[0], end).astype(np.float64) for accepted in (tiled, whole))
        assert np.isclose(*ends, rtol=1e-6, atol=1e-7 * size, equal_nan=True).mean() > 0.99


def test_the_exact_value_passes_and_is_judged_in_every_corpus_case():
    for each in corpus_trials():
        judgement = judge(each.expectation().at().nominal(), each.expectation())
        assert (judgement.violation, judgement.judged > 0) == (None, True), each.case.id


@cache
def onnx_resize_tests():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from onnx.backend.test.case.node import collect_testcases

        tests = collect_testcases(None)
    return [
        test
        for test in tests
        if [node.op_type for node in test.model.graph.node] in (["Resize"], ["Upsample"])
    ]


def test_onnx_node_tests_pass():
    assert len(onnx_resize_tests()) >= 39
    for test in onnx_resize_tests():
        graph, (inputs, outputs) = test.model.graph, test.data_sets[0]
        given_inputs = dict(zip([value.name for value in graph.input], inputs, strict=True))
        entry = resize_entry(graph.node[0], test.model.opset_import[0].version, inputs[0].shape, given_inputs)
        case = make_case(entry | {"name": test.name, "dtype": inputs[0].dtype.name})
        judgement = Trial(case, inputs[:1]).judge(outputs[0])
        assert (judgement.violation, judgement.judged) == (None, outputs[0].size), (
            test.name,
            judgement.message,
        )


def test_an_old_node_is_asymmetric_and_its_scales_read_as_typed():
    node = helper.make_node("Resize", ["x", "scales"], ["y"], mode="linear")
    entry = resize_entry(node, 10, [1, 3, 10, 10], {"scales": np.array([1, 1, 0.7, 1], np.float32)})
    assert (entry["coordinates"], entry["axes"], entry["scale"]) == ("asymmetric", [2, 3], [0.7, 1])

"""The ONNX models of cases, and ONNX Runtime on them."""

import re

import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance import Unsupported
from conformance.core.errors import UserError
from conformance.core.judging.trial import Trial
from conformance.formats.onnx.writing import models
from conformance.run.backend import Unavailable, open_backend
from tests.backends.examining import examine, reason, stated_calls, verdicts
from tests.cases import corpus, new_case
from tests.needs import installed

SUM = {"operation": "sum", "shape": [2, 3]}
LINEAR = {"mode": "linear", "shape": [1, 2, 3, 4], "size": [5, 7]}


@pytest.fixture(scope="module")
def runtime():
    with installed("onnxruntime") as backend:
        yield backend


def parsed(one):
    trial = Trial(one)
    return [onnx.load_from_string(model.serialized) for model in models(trial.spec, trial.backend_inputs)]


def documented_words(attribute):
    """The values that an attribute's description quotes."""
    if attribute.name == "coordinate_transformation_mode":
        return set(re.findall(r'coordinate_transformation_mode is `?"(\w+)"', attribute.description))
    words = set(re.findall(r'"(\w+)"', attribute.description))
    return words - {"mode", "nearest"} if attribute.name == "nearest_mode" else words


def test_every_version_attribute_and_value_of_resize_is_reached(runtime):
    # Upsample-1 was experimental, and Upsample-10 only marks the operator as deprecated.
    schemas = [
        schema
        for schema in onnx.defs.get_all_schemas_with_history()
        if schema.name in ("Resize", "Upsample") and schema.since_version > 1 and not schema.deprecated
    ]
    wanted = set()
    for schema in schemas:
        route = f"{schema.name}-{schema.since_version}"
        wanted |= {(route, name) for name in [*schema.attributes, *(x.name for x in schema.inputs)]}
        for attribute in schema.attributes.values():
            words = documented_words(attribute) if attribute.type == attribute.type.STRING else ()
            wanted |= {(route, f"{attribute.name}={word}") for word in words if word != "stretch"}
    reached = set()
    for call in stated_calls(runtime, "resize"):
        model = onnx.load_from_string(call.data["model"])
        [node] = [node for node in model.graph.node if node.op_type in ("Resize", "Upsample")]
        schema = onnx.defs.get_schema(node.op_type, model.opset_import[0].version)
        assert call.route == f"{schema.name}-{schema.since_version}"
        reached |= {(call.route, x.name) for x, name in zip(schema.inputs, node.input, strict=False) if name}
        for attribute in node.attribute:
            reached |= {
                (call.route, attribute.name),
                (call.route, f"{attribute.name}={attribute.s.decode()}"),
            }
    assert ("Resize-19", "coordinate_transformation_mode=half_pixel_symmetric") in wanted
    assert sorted(wanted - reached) == []


@pytest.mark.parametrize(
    ("keys", "opsets"),
    [
        ({}, []),
        ({"layout": "NHWC"}, []),
        ({"axes": [3], "size": [7]}, []),
        ({"axes": [3, 2]}, [18]),
        ({"aspect": "not_larger"}, [19, 18]),
    ],
)
def test_axes_is_written_only_in_a_case_that_is_about_it(keys, opsets):
    assert opsets == [
        model.opset_import[0].version
        for model in parsed(new_case("resize", **LINEAR | keys))
        if any(attribute.name == "axes" for attribute in model.graph.node[0].attribute)
    ]


def test_the_models_are_valid_onnx():
    checked = 0
    for one in list(corpus().values())[::7]:
        try:
            stated = parsed(one)
        except Unsupported:
            continue
        for model in stated:
            onnx.checker.check_model(model, full_check=True)
            checked += 1
    assert checked > 500


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    lengths=st.lists(st.integers(1, 40), min_size=4, max_size=4),
    mode=st.sampled_from(["nearest", "linear"]),
    coordinates=st.sampled_from(["half_pixel", "asymmetric", "align_corners", "pytorch_half_pixel"]),
    layout=st.sampled_from(["NCHW", "NHWC"]),
    axes=st.permutations([2, 3]),
)
def test_any_plain_resize_passes_by_every_route(runtime, lengths, mode, coordinates, layout, axes):
    keys = {"mode": mode, "coordinates": coordinates, "layout": layout, "axes": axes}
    found = verdicts(runtime, new_case("resize", shape=[2, 3, *lengths[:2]], size=lengths[2:], **keys))
    assert set(found.values()) == {"pass"}
    assert len(found) >= 4


def test_the_field_reports_show(runtime):
    assert "same_length: unscaled" in reason(runtime, "scale-keeps-length")
    assert verdicts(runtime, "quotient-does-not-fit") == {"Div": "known crash"}
    assert {(r["verdict"], r["ties"]) for r in examine(runtime, corpus()["tie-rounds-up"])} == {("pass", 1)}


def test_prior_box_is_marked_as_composed(runtime):
    [result] = examine(runtime, corpus()["three-offsets"])
    assert (result["verdict"], result["composed"]) == ("pass", True)


def test_a_constant_is_embedded():
    one = new_case("eltwise", **SUM, inputs=[{}, {"constant": True}])
    for model in parsed(one):
        assert [x.name for x in model.graph.input] == ["x0"]
        assert [x.name for x in model.graph.initializer] == ["x1"]


@pytest.mark.parametrize(
    ("one", "route"),
    [
        (new_case("resize", **LINEAR, before=[{"shape": [2, 1, 6, 6], "size": [2, 2]}]), "Resize-19"),
        (new_case("resize", **LINEAR, before=[{"shape": [1, 2, 6, 6]}]), "Resize-18"),
        (new_case("eltwise", **SUM, before=[{"shape": [4, 1]}]), "Add"),
        (
            new_case("prior_box", feature=[2, 3], image=[9, 9], min_size=4, before=[{"feature": [1, 1]}]),
            "composed",
        ),
    ],
)
def test_before_steps_share_one_session(runtime, one, route):
    trial = Trial(one)
    [call] = [call for call in runtime.calls(trial) if call.route == route]
    [(_, earlier)] = runtime.earlier_calls(trial, route)
    assert (earlier.build, earlier.data) == (call.build, call.data)
    assert verdicts(runtime, one)[route] == "pass"


def test_a_key_that_onnx_does_not_know_is_declined(runtime):
    assert "step_bits" in reason(runtime, new_case("resize", **LINEAR, step_bits=10))


def test_a_shift_that_no_model_can_state_is_declined(runtime):
    """The model would be that of a case that leaves the rows alone, and so expects another output."""
    shifted = LINEAR | {"coordinates": "tf_half_pixel_for_nn"}
    assert "keeps its length" in reason(runtime, new_case("resize", **shifted | {"size": [3, 7]}))
    assert verdicts(runtime, new_case("resize", **shifted | {"axes": [3], "size": [7]})) == {
        "Resize-11": "pass"
    }


def test_raising_on_an_undefined_element_of_a_before_step_is_excused(runtime):
    def operands(divisor):
        return [{"shape": [1], "values": [6]}, {"shape": [1], "values": [divisor]}]

    one = new_case(
        "eltwise", operation="div", dtype="int32", inputs=operands(3), before=[{"inputs": operands(0)}]
    )
    assert "leaves undefined" in reason(runtime, one)


def test_a_provider_that_leaves_the_work_to_the_cpu_never_passes():
    # Every build has this provider, and it takes no standard operator.
    with installed("onnxruntime,provider=azure") as backend:
        assert backend.about["device"] == "AzureExecutionProvider"
        folded = new_case("eltwise", **SUM, inputs=[{"constant": True}] * 2)
        for one in (
            new_case("resize", **LINEAR),
            new_case("eltwise", **SUM),
            folded,
            corpus()["three-offsets"],
        ):
            assert "fallback to CPU EP" in reason(backend, one)


def test_a_missing_provider_is_absent():
    with (
        pytest.raises(Unavailable, match="this build has only") as raised,
        open_backend("onnxruntime,provider=x'"),
    ):
        pass
    assert raised.value.absent


def test_a_misspelt_option_is_refused():
    with pytest.raises(UserError, match="unknown option provder"), open_backend("onnxruntime,provder=cuda"):
        pass

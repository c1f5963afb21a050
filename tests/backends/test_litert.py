import pytest
from hypothesis import given

from conformance.backends.litert import resize
from conformance.formats.tflite import eltwise
from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, SUM, ask, unreached
from tests.backends.examining import by_route, verdicts
from tests.cases import new_trial
from tests.needs import installed


@pytest.fixture(scope="module")
def backend():
    with installed("litert") as running:
        yield running


def test_every_op_and_flag_is_reached(backend):
    names = ask(backend, "[name for name in vars(schema.BuiltinOperator) if name.startswith('RESIZE')]")
    assert set(names) == {op for op, _ in resize.OPS}
    assert unreached(backend, [rf"'{op}'.*OptionsT\({flag}\)" for op, flag in resize.OPS]) == []
    ops = [f"'{op.name}'" for op in eltwise.BINARY.values()]
    assert unreached(backend, [*ops, "'ADD_N'", r"RELU\)", "RELU6", "constant="], "eltwise") == []


def test_the_delegate_and_the_built_in_kernels_are_judged_apart(backend):
    results = by_route(backend, "fixed-point-drift")
    assert results["xnnpack"]["verdict"] == "pass"
    assert (results["builtin"]["verdict"], results["builtin"]["divergence"]) == ("fail", "fixed-point-step")


def test_both_lose_a_nan(backend):
    results = by_route(backend, "min-nan-either-side").values()
    assert [(result["verdict"], result["known"]) for result in results] == [("fail", True)] * 2


def test_a_node_that_the_delegate_leaves_is_not_its_pass(backend):
    assert verdicts(backend, SUM) == {"xnnpack": "pass", "builtin": "pass"}
    assert verdicts(backend, SUM | {"dtype": "int32"}) == {"xnnpack": "unsupported", "builtin": "pass"}


def test_earlier_steps_run_on_the_same_interpreter(backend):
    entry = LINEAR | {"before": [{"shape": [2, 3, 6, 3]}]}
    trial = new_trial(**entry)
    for call in backend.calls(trial):
        [(_, earlier)] = backend.earlier_calls(trial, call.route)
        assert earlier.build == call.build
    assert verdicts(backend, entry) == {"xnnpack": "pass", "builtin": "pass"}


def test_an_earlier_step_does_not_leave_its_constant_behind(backend):
    inputs = [{"shape": [2, 3]}, {"shape": [3], "constant": True}]
    entry = {"op": "eltwise", "operation": "sum", "inputs": inputs, "before": [{"seed": 1}]}
    assert verdicts(backend, entry) == {"xnnpack": "pass", "builtin": "pass"}


@tables.QUICK
@given(entry=tables.neighbouring_axes(2))
def test_any_neighbouring_axes_are_resized(backend, entry):
    assert verdicts(backend, entry) == {"xnnpack": "pass", "builtin": "pass"}


def test_models_are_built_without_tensorflow(backend):
    assert verdicts(backend, SUM)["builtin"] == "pass"
    assert not ask(backend, "'tensorflow' in __import__('sys').modules")


@pytest.mark.parametrize("entry", [LINEAR, SUM], ids=lambda entry: entry["op"])
def test_a_new_key_is_declined(backend, entry):
    tables.assert_declines_new_keys(backend, entry)

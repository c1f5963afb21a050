from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given

from conformance import Unsupported
from conformance.backends.litert import resize
from conformance.core.judging.trial import Trial
from conformance.core.op.observation import elements
from conformance.formats.tflite import eltwise
from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, SUM, ask, unreached
from tests.backends.examining import by_route, verdicts
from tests.cases import corpus, new_trial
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


def test_only_the_default_path_is_scored(backend):
    results = by_route(backend, "fixed-point-drift")
    assert (results["default"]["verdict"], results["default"].get("setting")) == ("pass", None)
    assert results["builtin"]["setting"] == "without XNNPACK"
    assert (results["builtin"]["verdict"], results["builtin"]["divergence"]) == ("fail", "fixed-point-step")


def test_both_lose_a_nan(backend):
    results = by_route(backend, "min-nan-either-side").values()
    assert [(result["verdict"], result["known"]) for result in results] == [("fail", True)] * 2


def test_a_node_that_the_delegate_leaves_runs_once(backend):
    assert verdicts(backend, SUM) == {"default": "pass", "builtin": "pass"}
    assert verdicts(backend, SUM | {"dtype": "int32"}) == {"default": "pass"}


def test_the_built_in_kernel_is_left_out_only_where_it_is_the_default(backend):
    """Asks the interpreter which kernel it chose, for one case of each op and type."""
    delegated = "y = np.array([node['op_name'] == 'DELEGATE' for node in interpreter._get_ops_details()])"
    small = [case for case in corpus().values() if case.op != "prior_box" and elements(case) < 500]
    kinds = {(case.features()[0], case.dtype, case.quantized): case for case in reversed(small)}
    alone = []
    for trial in map(Trial, kinds.values()):
        with suppress(Unsupported):
            if [call.route for call in backend.calls(trial)] == ["default"]:
                alone.append(backend.execute(trial, replace(backend.calls(trial)[0], fetch=delegated)).output)
    assert len(alone) > 50
    assert not any(output.any() for output in alone if output is not None)


def test_earlier_steps_run_on_the_same_interpreter(backend):
    entry = LINEAR | {"before": [{"shape": [2, 3, 6, 3]}]}
    trial = new_trial(**entry)
    for call in backend.calls(trial):
        [(_, earlier)] = backend.earlier_calls(trial, call.route)
        assert earlier.build == call.build
    assert verdicts(backend, entry) == {"default": "pass", "builtin": "pass"}


def test_an_earlier_step_does_not_leave_its_constant_behind(backend):
    inputs = [{"shape": [2, 3]}, {"shape": [3], "constant": True}]
    entry = {"op": "eltwise", "operation": "sum", "inputs": inputs, "before": [{"seed": 1}]}
    assert verdicts(backend, entry) == {"default": "pass", "builtin": "pass"}


@tables.QUICK
@given(entry=tables.neighbouring_axes(2))
def test_any_neighbouring_axes_are_resized(backend, entry):
    assert verdicts(backend, entry) == {"default": "pass", "builtin": "pass"}


def test_models_are_built_without_tensorflow(backend):
    assert verdicts(backend, SUM)["builtin"] == "pass"
    assert not ask(backend, "'tensorflow' in __import__('sys').modules")


@pytest.mark.parametrize("entry", [LINEAR, SUM], ids=lambda entry: entry["op"])
def test_a_new_key_is_declined(backend, entry):
    tables.assert_declines_new_keys(backend, entry)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int16"])
@pytest.mark.parametrize("operation", ["sub", "prod", "div"])
def test_its_known_bugs_predict_each_output_at_extreme_scales(backend, operation, dtype):
    zero_point = 0 if dtype == "int16" else 3
    inputs = [{"shape": [40], "range": [4, 20], "quant": {"scale": 1, "zero_point": zero_point}}] * 2
    entry = {"op": "eltwise", "operation": operation, "dtype": dtype, "inputs": inputs}
    found = set()
    for exponent in (-28, -20, -16, -10, 0, 12, 20):
        quant = {"scale": 1.3 * 2.0**exponent, "zero_point": zero_point}
        found |= set(verdicts(backend, entry | {"output_quant": quant}).values())
    assert {"pass", "known fail"} <= found <= {"pass", "inconclusive", "known fail"}

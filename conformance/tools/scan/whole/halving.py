"""Finds where a model goes wrong while the runtime's fusions stay on.

Asking for every inner tensor would switch them off. So the runtime gets the first steps of the model as a
model of their own, and their number is halved in on.
"""

from bisect import bisect_left
from collections.abc import Callable

from conformance.formats.nodes import Step
from conformance.tools.scan.whole.audit import Audit
from conformance.tools.scan.whole.expected import Expected
from conformance.tools.scan.whole.flow import Flow
from conformance.tools.scan.whole.model import Tensors
from conformance.tools.scan.whole.rounding import agree
from conformance.tools.scan.whole.verdict import Problem


def _first_step(flow: Flow, goes_wrong: Callable[[list[str]], bool]) -> Step | None:
    """The last of the fewest first steps that go wrong. `goes_wrong` gets the tensors that they leave."""
    counts = [count for count, step in enumerate(flow.steps, 1) if flow.writes(step)]
    found = bisect_left(counts, True, key=lambda count: goes_wrong(flow.cut(count)))
    return flow.steps[counts[found] - 1] if found < len(counts) else None


def first_failing(audit: Audit) -> Problem | None:
    """The step from which on the model does not load or run. None if no part of it does."""
    runner, flow = audit.runner, audit.runner.model.flow
    statuses = set()

    def fails(cut: list[str]) -> bool:
        statuses.add(status := runner.run(audit.feeds, cut).status)
        return status != "ok"

    step = _first_step(flow, fails)
    # Then the fault may be the whole file's, such as an opset that is too new.
    if step is None or ("ok" not in statuses and len(flow.steps) > 1):
        return None
    return audit.problem(step, step.outputs[0], None, step.outputs[0] in flow.nodes)


def first_wrongly_fused(audit: Audit, expected: Expected) -> Problem | None:
    """None if the first step that is off only passes on a difference that rounding made before it."""
    runner, flow = audit.runner, audit.runner.model.flow

    def computed(cut: list[str]) -> Tensors:
        numeric = [name for name in cut if name in expected.forms]
        return runner.run(audit.feeds, numeric, forms=expected.forms).tensors if numeric else {}

    def is_off(cut: list[str]) -> bool:
        got = computed(cut)
        return bool(got) and not agree(expected.gaps(got, runner.declared_grain))

    if (step := _first_step(flow, is_off)) is None:
        return None
    position = flow.steps.index(step)
    tensors = computed(flow.cut(position + 1)) | computed(flow.cut(position))
    again = Audit(runner, audit.feeds, expected)
    again.check([step], tensors)
    return next((problem for problem in again.problems if not problem.is_slight), None)

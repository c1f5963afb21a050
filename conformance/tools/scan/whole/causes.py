"""Why a node of ours is wrong inside a model."""

import numpy as np

from conformance.api import Unsupported
from conformance.core.call import Outcome
from conformance.core.errors import forgiving
from conformance.core.judging.failure import Failure
from conformance.explain.diagnoser import Diagnoser
from conformance.run.backend import Backend
from conformance.tools.scan.whole.in_place import InPlace
from conformance.tools.scan.whole.rounding import FINE, gap
from conformance.tools.scan.whole.verdict import Problem


def explain(problem: Problem, seen: InPlace, backend: Backend) -> None:
    """Sets its cause. The verdict is settled, and stands if this fails."""
    with forgiving([], "the diagnosis"):
        route = _route_with_the_same_output(seen, backend)
        failure = Failure(
            seen.trial, route or "", Outcome("ok", seen.output), seen.judgement, backend.adapter.open_keys
        )
        if route is not None and (divergence := backend.known().explaining(failure)):
            problem.cause, problem.known = divergence.cause.strip(), divergence.id
        else:
            problem.cause = Diagnoser(None if route is None else backend).diagnose(failure).cause


def _route_with_the_same_output(seen: InPlace, backend: Backend) -> str | None:
    """A call of the node alone that goes wrong in the same way. Further inputs on it can confirm a cause."""
    try:
        calls = backend.calls(seen.trial)
    except Unsupported:
        return None
    for call in calls:
        output = backend.execute(seen.trial, call).output
        if output is None or not seen.trial.judge(output, backend.precision).violation:
            continue
        if gap(output, seen.output, FINE).is_rounding and np.array_equal(
            output != output, seen.output != seen.output
        ):
            return call.route
    return None

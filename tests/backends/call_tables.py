"""Checks shared by the backends that are tables from our vocabulary to a framework's calls."""

import json
import re

import pytest
from hypothesis import strategies as st

from conformance.api import Unsupported
from conformance.core.call import Call
from conformance.core.judging.trial import Trial
from conformance.run.attempts import attempts
from tests.cases import corpus, new_trial, seeded

QUICK = seeded(40)
SUM = {"op": "eltwise", "operation": "sum", "shape": [2, 3]}
LINEAR = {"op": "resize", "mode": "linear", "shape": [1, 2, 4, 5], "size": [7, 9]}
ROW = {"op": "resize", "inputs": [{"shape": [1, 1, 1, 4], "values": [10, 20, 41, 80]}], "size": [1, 7]}
PRIORS = {"op": "prior_box", "feature": [2, 3], "image": [20, 30], "min_size": [5]}


def pair(operation, first, second, **keys):
    inputs = [{"shape": [len(values)], "values": values} for values in (first, second)]
    return {"op": "eltwise", "operation": operation, "inputs": inputs, **keys}


def ask(backend, expression):
    """The value of an expression in the worker, so that the framework stays out of this process."""
    source = f"import inspect, json\ny = np.frombuffer(json.dumps({expression}).encode(), np.uint8)"
    outcome = backend.execute(new_trial(**SUM), Call("ask", source))
    assert outcome.status == "ok", outcome.message
    return json.loads(outcome.output.tobytes())


def unreached(backend, patterns, op="resize", dtype=None):
    """The patterns that match the source of no default-tier call whose output was judged."""
    left = set(patterns)
    for case in corpus().values():
        if case.op != op or getattr(case, "sweep", None) or not left:
            continue
        if dtype and (case.dtype != dtype or case.quantized):
            continue
        trial = Trial(case)
        try:
            calls = backend.calls(trial) if op != "resize" else list(backend.adapter.calls(trial.spec, []))
        except Unsupported:
            continue
        if any(_matching(left, call) for call in calls):
            for attempt in attempts(backend, trial):
                if attempt.verdict in ("pass", "fail"):
                    left -= _matching(left, attempt.call)
    return sorted(left)


def _matching(patterns, call):
    source = "\n".join((call.build, call.feed, call.run))
    return {pattern for pattern in patterns if re.search(pattern, source, re.DOTALL)}


def assert_declines_new_keys(backend, entry):
    trial = new_trial(**entry)
    assert backend.calls(trial)
    changes = [{"dither": 1}]
    if trial.spec["inputs"]:
        changes.append({"inputs": [tensor | {"dither": 1} for tensor in trial.spec["inputs"]]})
    for change in changes:
        with pytest.raises(Unsupported, match="dither"):
            list(backend.adapter.calls(trial.spec | change, trial.backend_inputs))


@st.composite
def neighbouring_axes(draw, most):
    """An enlarging linear resize of up to `most` spatial axes that lie side by side, named in any order."""
    count, before, after = draw(st.integers(1, most)), draw(st.integers(0, 1)), draw(st.integers(0, 1))
    shape = [draw(st.integers(2, 4)) for _ in range(min(2 + before + count + after, 6))]
    axes = draw(st.permutations(range(2 + before, 2 + before + count)))
    return LINEAR | {
        "shape": shape,
        "axes": list(axes),
        "size": [shape[axis] + draw(st.integers(0, 5)) for axis in axes],
        "layout": draw(st.sampled_from(["NCHW", "NHWC"])),
    }

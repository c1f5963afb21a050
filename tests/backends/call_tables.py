"""Checks shared by the backends that are tables from our vocabulary to a framework's calls."""

import json
import re
from contextlib import contextmanager
from functools import cache

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from conformance.api import Unsupported
from conformance.core.call import Call
from conformance.core.judging.trial import Trial
from conformance.explain.explainer import Explainer
from conformance.ops import load_cases, make_case
from conformance.run.backend import Unavailable, open_backend
from conformance.run.examiner import Examiner, attempts

QUICK = settings(max_examples=40, deadline=None, derandomize=True, database=None)
SUM = {"op": "eltwise", "operation": "sum", "shape": [2, 3]}
LINEAR = {"op": "resize", "mode": "linear", "shape": [1, 2, 4, 5], "size": [7, 9]}
PRIORS = {"op": "prior_box", "feature": [2, 3], "image": [20, 30], "min_size": [5]}


@contextmanager
def started(name):
    try:
        with open_backend(name) as backend:
            yield backend
    except Unavailable as error:
        if not error.absent:
            raise
        pytest.skip(error.reason)


@cache
def corpus():
    return {case.id: case for case in load_cases()}


def case_of(entry):
    return make_case({"name": "probe", **entry})


def by_route(backend, case):
    """`case` is an entry, or the id of a default-tier case."""
    case = corpus()[case] if isinstance(case, str) else case_of(case)
    return {result["route"]: result for result in Examiner(backend, Explainer(backend)).examine(case)}


def verdicts(backend, case):
    return {route: result["verdict"] for route, result in by_route(backend, case).items()}


def ask(backend, expression):
    """The value of an expression in the worker, so that the framework stays out of this process."""
    source = f"import inspect, json\ny = np.frombuffer(json.dumps({expression}).encode(), np.uint8)"
    outcome = backend.execute(Trial(case_of(SUM)), Call("ask", source))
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
    trial = Trial(case_of(entry))
    assert backend.calls(trial)
    with_new_input_key = [tensor | {"dither": 1} for tensor in trial.spec["inputs"]]
    for change in [{"dither": 1}] + [{"inputs": with_new_input_key}] * bool(with_new_input_key):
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

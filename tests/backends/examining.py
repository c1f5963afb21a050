"""Runs cases on a real backend and reads their results, without a pytest run around it."""

import os
from contextlib import contextmanager
from functools import cache

import pytest

from conformance import Unsupported
from conformance.core.judging.trial import Trial
from conformance.explain.explainer import Explainer
from conformance.ops import load_cases, make_case
from conformance.run.backend import open_backend
from conformance.run.examiner import Examiner
from tests.command_line import ROOT

OPENCV_4 = ROOT / ".venv-opencv4"


@cache
def corpus():
    """The default tier, by id."""
    return {case.id: case for case in load_cases()}


def case(op, **keys):
    return make_case({"name": "test", "op": op, **keys})


@contextmanager
def examiner_of(target):
    with open_backend(target) as backend:
        yield Examiner(backend, Explainer(backend))


def on_opencv_4(target):
    if not OPENCV_4.is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("OpenCV 4 is not set up: run `make backends`")
    return f"{target},python={OPENCV_4}"


def verdicts(examiner, one):
    """By route; a known divergence reads `known fail`. `one` is a case or a corpus id."""
    results = examiner.examine(corpus()[one] if isinstance(one, str) else one)
    return {result["route"]: "known " * result.get("known", False) + result["verdict"] for result in results}


def reason(examiner, one):
    """Why every route declines the case."""
    results = examiner.examine(one)
    assert {result["verdict"] for result in results} == {"unsupported"}
    return results[0]["message"]


def stated_calls(backend, op):
    """Each call that the backend writes for the default tier's cases of an op, but for the large ones."""
    for one in corpus().values():
        if one.op == op and all(max(tensor.shape, default=0) < 100 for tensor in one.inputs):
            try:
                yield from backend.calls(Trial(one))
            except Unsupported:
                continue


def unexplained(examiner, cases):
    """The results that would fail a run, or flag a stale entry."""
    results = [result for one in cases for result in examiner.examine(one)]
    assert any(result["verdict"] == "pass" for result in results)
    return [
        (result["case"], result["route"], result.get("message"), result.get("stale"))
        for result in results
        if result.get("stale") or not (result.get("known") or result["verdict"] in ("pass", "unsupported"))
    ]


def promised_cases(examiner):
    """The default tier's cases that the backend's known divergences say they show in."""
    listed = {name for entry in examiner.known.entries if not entry.cpu_dependent for name in entry.cases}
    return [corpus()[name] for name in sorted(listed) if name in corpus()]

"""Runs cases on a real backend and reads their results, without a pytest run around it.

Wherever a function takes a `case`, that is a `Case`, the keys of one, or the id of one in the default tier.
"""

from conformance import Unsupported
from conformance.core.judging.trial import Trial
from conformance.explain.explainer import Explainer
from conformance.run.examiner import Examiner
from tests.cases import corpus, new_case


def _as_case(case):
    if isinstance(case, str):
        return corpus()[case]
    return new_case(**case) if isinstance(case, dict) else case


def examine(backend, *cases):
    """The results that a run would store."""
    examiner = Examiner(backend, Explainer(backend))
    return [result for case in cases for result in examiner.examine(_as_case(case))]


def by_route(backend, case):
    return {result["route"]: result for result in examine(backend, case)}


def verdicts(backend, case):
    """The verdict of each route. That of a known divergence reads `known fail`."""
    return {
        route: f"known {result['verdict']}" if result.get("known") else result["verdict"]
        for route, result in by_route(backend, case).items()
    }


def reason(backend, case):
    """Why every route declines the case."""
    results = examine(backend, case)
    assert {result["verdict"] for result in results} == {"unsupported"}
    return results[0]["message"]


def output_of(backend, case, route=None):
    """What the framework returns, flat and unjudged."""
    trial = Trial(_as_case(case))
    [call] = [call for call in backend.calls(trial) if route in (None, call.route)]
    outcome = backend.execute(trial, call)
    assert outcome.status == "ok", outcome.message
    return outcome.output.ravel().tolist()


def stated_calls(backend, op):
    """Each call that the backend writes for the default tier's cases of an op, but for the large ones."""
    for case in corpus().values():
        if case.op == op and all(max(tensor.shape, default=0) < 100 for tensor in case.inputs):
            try:
                yield from backend.calls(Trial(case))
            except Unsupported:
                continue


def unexplained(backend, cases):
    """The results that would fail a run, or flag a stale entry."""
    results = examine(backend, *cases)
    assert any(result["verdict"] == "pass" for result in results)
    return [
        (result["case"], result["route"], result.get("message"), result.get("stale"))
        for result in results
        if result.get("stale")
        or not (result.get("known") or result["verdict"] in ("pass", "inconclusive", "unsupported"))
    ]


def promised_cases(backend):
    """The default tier's cases that the backend's known divergences say they show in."""
    listed = {name for entry in backend.known().entries if not entry.cpu_dependent for name in entry.cases}
    return [corpus()[name] for name in sorted(listed) if name in corpus()]

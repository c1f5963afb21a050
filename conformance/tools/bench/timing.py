"""Times one case on every backend, with each output judged first."""

import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from conformance.api import Unsupported
from conformance.core.call import Call, Outcome
from conformance.core.judging.trial import Trial
from conformance.core.tensors import numpy_dtype
from conformance.run.backend import Backend

RESIDENT, WITH_TRANSFERS = ("run",), ("feed", "run", "fetch")
FEWEST_SAMPLES = 3
ROUNDS = 3
# A route this many times slower than the best of the other backends is not timed again.
CONTENDER = 1.6


@dataclass
class Route:
    """One backend's call for a case, and its times in seconds."""

    backend: Backend
    call: Call | None
    verdict: str
    message: str = ""
    samples: list[float] = field(default_factory=list)
    with_transfers: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.samples)


@dataclass(frozen=True)
class Timed:
    trial: Trial
    routes: list[Route]

    @property
    def bytes(self) -> int:
        """Of the inputs and the output together."""
        case = self.trial.case
        output = math.prod(case.output_shape()) * numpy_dtype(case.result_dtype).itemsize
        return output + sum(array.nbytes for array in self.trial.inputs)

    def rival_of(self, subject: Backend) -> Route | None:
        return fastest([route for route in self.routes if route.backend is not subject])


def fastest(routes: Sequence[Route]) -> Route | None:
    """Among those whose output passed."""
    passed = (route for route in routes if route.verdict == "pass")
    return min(passed, key=lambda route: route.seconds, default=None)


def _sample(
    backend: Backend,
    trial: Trial,
    call: Call,
    stages: Sequence[str],
    budget: float,
    fewest: int = FEWEST_SAMPLES,
) -> tuple[Outcome, list[float]]:
    timing = {"stages": list(stages), "budget": budget, "fewest": fewest}
    # The others stay frozen meanwhile, or threads that they leave spinning would take this one's cores.
    backend.freeze(False)
    try:
        outcome = backend.execute(trial, call, timing if backend.adapter.speaks_python else None)
        samples = list(outcome.seconds)
        # An external program does not time itself, so its figure is the whole exchange.
        while outcome.status == "ok" and len(samples) < fewest:
            start = time.perf_counter()
            outcome = backend.execute(trial, call)
            samples.append(time.perf_counter() - start)
    finally:
        backend.freeze(True)
    return outcome, samples


def _first_round(backend: Backend, trial: Trial, budget: float) -> list[Route]:
    try:
        calls = backend.calls(trial)
    except Unsupported as reason:
        return [Route(backend, None, "unsupported", str(reason))]
    routes = []
    for call in calls:
        outcome, samples = _sample(backend, trial, call, RESIDENT, budget, fewest=1)
        route = Route(backend, call, outcome.status, outcome.message, samples)
        if outcome.output is not None:
            judgement = trial.judge(outcome.output, backend.precision)
            route.verdict, route.message = judgement.verdict, judgement.message
        routes.append(route)
    return routes


def time_case(trial: Trial, subject: Backend, backends: Sequence[Backend], budget: float) -> Timed:
    """Every route gets a round of `budget` seconds. The subject and its closest rivals then take turns."""
    routes = [route for backend in backends for route in _first_round(backend, trial, budget)]
    own = fastest([route for route in routes if route.backend is subject])
    rivals = [route for route in routes if route.backend is not subject and route.verdict == "pass"]
    least = min((min(route.samples) for route in rivals), default=0)
    contenders = [route for route in rivals if min(route.samples) <= CONTENDER * least]
    if own:
        contenders.insert(0, own)
    for route in contenders * (ROUNDS - 1):
        if route.call:
            outcome, samples = _sample(route.backend, trial, route.call, RESIDENT, budget)
            route.samples += samples
            if outcome.status != "ok":
                route.verdict, route.message = outcome.status, outcome.message
    if own and own.call:
        own.with_transfers = _sample(subject, trial, own.call, WITH_TRANSFERS, budget)[1]
    return Timed(trial, routes)

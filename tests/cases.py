"""Cases for tests: written out, or from the corpus."""

from functools import cache

from hypothesis import HealthCheck, settings

from conformance.core.judging.trial import Trial
from conformance.ops import load_cases, make_case


def new_case(op, **keys):
    return make_case({"name": "test", "op": op, **keys})


def new_trial(op, **keys):
    return Trial(new_case(op, **keys))


@cache
def corpus():
    """The default tier, by id."""
    return {case.id: case for case in load_cases()}


def seeded(examples):
    """Settings under which a property test tries the same examples on every run."""
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )

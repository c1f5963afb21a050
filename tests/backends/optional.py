"""For the backends that `make backends` installs: absent ones skip their tests, except in CI."""

import os
from contextlib import ExitStack, contextmanager

import pytest

from conformance.core.judging.trial import Trial
from conformance.run.backend import Unavailable, open_backend
from tests.backends.call_tables import case_of

ROW = {"op": "resize", "inputs": [{"shape": [1, 1, 1, 4], "values": [10, 20, 41, 80]}], "size": [1, 7]}


def absent(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@contextmanager
def installed(target):
    with ExitStack() as stack:
        try:
            backend = stack.enter_context(open_backend(target))
        except Unavailable as error:
            if not error.absent:
                raise
            absent(error.reason)
        yield backend


def output_of(backend, entry, route=None):
    """What the framework returns, flat and unjudged."""
    trial = Trial(case_of(entry))
    [call] = [call for call in backend.calls(trial) if route in (None, call.route)]
    outcome = backend.execute(trial, call)
    assert outcome.status == "ok", outcome.message
    return outcome.output.ravel().tolist()


def pair(operation, first, second, **keys):
    inputs = [{"shape": [len(values)], "values": values} for values in (first, second)]
    return {"op": "eltwise", "operation": operation, "inputs": inputs, **keys}

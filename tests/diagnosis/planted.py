"""Planted faults as backends in this process, and their failures."""

from conformance.api import Unsupported
from conformance.backends.adapter import Adapter
from conformance.core.call import Call, Outcome
from conformance.ops import all_faults
from conformance.reference.accepted import FULL_PRECISION
from conformance.run.attempts import attempts
from conformance.run.power.catches import run_in_process
from tests.cases import new_trial

FAULTS = {f"{fault.op}/{fault.name}": fault for fault in all_faults()}


class InProcess:
    """A worker for each of two hundred faults would take minutes."""

    precision = FULL_PRECISION
    adapter = Adapter({})
    open_keys = Adapter.open_keys

    def __init__(self, make):
        self.make, self.runs = make, 0

    def calls(self, trial):
        return [Call("run")]

    def execute(self, trial, call):
        self.runs += 1
        try:
            return Outcome("ok", run_in_process(self.make, trial))
        except Unsupported as reason:
            return Outcome("unsupported", message=str(reason))
        except Exception as error:
            return Outcome("error", message=f"{type(error).__name__}: {error}")


def failure_of(backend, **keys):
    [attempt] = attempts(backend, new_trial(**{"name": "case", **keys}))
    assert attempt.failure, "the case does not show the fault"
    return attempt.failure

"""A call that went wrong, with all that is needed to match or explain it."""

from dataclasses import dataclass, field
from functools import cached_property

from conformance.core.call import Outcome
from conformance.core.judging.fingerprints import Fingerprint, fingerprint
from conformance.core.judging.judge import Judgement
from conformance.core.judging.readings import OpenKeys
from conformance.core.judging.trial import Trial
from conformance.core.tensors import Array, to_channels_first
from conformance.reference.accepted import FULL_PRECISION, Precision


@dataclass(frozen=True)
class Failure:
    """One call that went wrong."""

    trial: Trial
    route: str
    outcome: Outcome
    judgement: Judgement | None
    """None unless an output came back."""
    open_keys: OpenKeys = field(default_factory=dict)
    """The output fails under every reading of these."""
    precision: Precision = FULL_PRECISION
    """What the backend has declared."""

    @property
    def verdict(self) -> str:
        return "fail" if self.judgement else self.outcome.status

    @property
    def output(self) -> Array:
        """The output, channels-first."""
        assert self.outcome.output is not None
        return to_channels_first(self.outcome.output, self.trial.case.layout)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return fingerprint(self.trial, self.outcome, self.judgement)

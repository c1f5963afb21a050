"""Says why an output is wrong."""

from dataclasses import dataclass

from conformance.engine.backend import Backend
from conformance.engine.symptoms import Failure


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    category: str


class Diagnoser:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    def diagnose(self, failure: Failure, known: bool) -> Diagnosis:
        assert failure.judgement is not None
        return Diagnosis(f"wrong {failure.judgement.violation}", "wrong")

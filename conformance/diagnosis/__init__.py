"""Says why an output is wrong. docs/diagnosis.md lists the causes."""

from conformance.diagnosis.diagnoser import Diagnoser, Diagnosis, known_category

__all__ = ["Diagnoser", "Diagnosis", "known_category"]

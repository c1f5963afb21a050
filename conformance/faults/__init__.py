"""Backends with one realistic fault each. They measure the power of the corpus, its ranges and diagnosis."""

from importlib import import_module

from conformance.faults.fault import Fault
from conformance.ops import OPS


def all_faults() -> list[Fault]:
    return [fault for op in OPS for fault in import_module(f"{__name__}.{op}").FAULTS]

"""Declares a fault as a subclass of a correct backend that changes one thing."""

import inspect
import re
from collections.abc import Callable
from typing import TypeVar

from conformance.api import Plugin
from conformance.core.op.fault import Fault

Backend = TypeVar("Backend", bound=Plugin)


class Planter:
    """`@plant(kind)` lists a class in `faults`: its name, hyphenated, and its docstring describe it."""

    def __init__(self, op: str) -> None:
        self.op = op
        self.faults: list[Fault] = []

    def __call__(self, kind: str) -> Callable[[type[Backend]], type[Backend]]:
        def listed(backend: type[Backend]) -> type[Backend]:
            name = re.sub(r"(?<=.)(?=[A-Z])", "-", backend.__name__).lower()
            self.faults.append(Fault(name, self.op, kind, inspect.getdoc(backend) or name, backend))
            return backend

        return listed

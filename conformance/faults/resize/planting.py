"""The two ways to state a resize fault."""

import re
from collections.abc import Callable
from typing import Any

from conformance.api import Spec
from conformance.faults.fault import Fault
from conformance.faults.resize.plain import PlainResize


class Planted(list[Fault]):
    """The faults of one module."""

    def __call__(self, kind: str) -> Callable[[type[PlainResize]], type[PlainResize]]:
        """Registers a subclass of `PlainResize`, whose docstring describes the fault."""

        def register(backend: type[PlainResize]) -> type[PlainResize]:
            name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", backend.__name__).lower()
            self.append(Fault(f"resize-{name}", "resize", kind, backend.__doc__ or name, backend))
            return backend

        return register

    def misreading(self, kind: str, name: str, description: str, when: Spec, **instead: Any) -> None:
        """Registers a backend that, given the keys `when`, acts on other values; None unsets a key."""

        class Misreading(PlainResize):
            def read(self, spec: Spec) -> Spec:
                if any(spec.get(key) != value for key, value in when.items()):
                    return spec
                kept = {key: value for key, value in spec.items() if key not in instead}
                return kept | {key: value for key, value in instead.items() if value is not None}

        self.append(Fault(f"resize-{name}", "resize", kind, description, Misreading))

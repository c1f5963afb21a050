"""What each target with the option `via` has, whether it starts from an eager call or from a model file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from conformance.api import Spec
from conformance.backends._paths import subset
from conformance.backends.adapter import Adapter
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.core.schema.case import Case
from conformance.core.selectors import matches_text
from conformance.core.tensors import Array


class PathAdapter(Adapter):
    """A path that sets `cases_per_kind` runs a subset, and accepts `adapter.SUBSET_OPTION`."""

    cases_per_kind: int | None = None
    """How many cases of each kind of call are in the path's subset; None if it runs them all."""
    named_cases: ClassVar[Sequence[str]] = ()
    """The ids of further cases in the subset, with `*` for a wildcard."""
    automatic = False

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        has_subset = self.cases_per_kind is not None
        self.runs_subset = has_subset and self.choice("cases", ("subset", "all")) == "subset"
        self._left_out: dict[str, set[str]] = {}

    def choice(self, option: str, choices: Sequence[str]) -> str:
        """The value of an option that is one of `choices`, of which the first is the default."""
        value = str(self.options.get(option, choices[0])).lower()
        if value not in choices:
            raise UserError(f"via={self.options['via']}: {option} is one of {', '.join(choices)}")
        return value

    def calls_for_subset(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        """The calls whose text says what kinds a case is of."""
        return self.calls(spec, inputs)

    def leaves_out(self, case: Case) -> str:
        if not self.runs_subset or any(matches_text(pattern, case.id) for pattern in self.named_cases):
            return ""
        if case.tier not in self._left_out:
            per_kind = self.cases_per_kind or 0
            self._left_out[case.tier] = subset.left_out(self.calls_for_subset, per_kind, case.tier)
        if case.id in self._left_out[case.tier] and subset.corpus(case.tier)[case.id] == case:
            return "not in this path's subset of the corpus; add cases=all to run it"
        return ""

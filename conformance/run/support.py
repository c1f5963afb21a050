"""Support profiles: which cases a backend must not decline."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from conformance.core.call import Outcome
from conformance.core.judging.trial import Trial
from conformance.core.known.scope import Scope
from conformance.core.schema.fields import Many, Text
from conformance.core.schema.problems import read_model
from conformance.core.selectors import Selector, facts, matches_text, selects
from conformance.run.backend import Backend


class Gap(Scope):
    """Calls that the adapter writes, and that the framework has no kernel for."""

    reason: Text
    where: Many[Selector] = Field(default_factory=list)
    """The cases; all, unless set."""
    message: Many[Text] = Field(default_factory=list)
    """The framework's words, with `*` for a wildcard; any, unless set."""

    def excuses(self, case_facts: Mapping[str, Any], route: str, message: str) -> bool:
        return (
            self.covers_route(route)
            and (not self.where or any(selects(selector, case_facts) for selector in self.where))
            and (not self.message or any(matches_text(pattern, message) for pattern in self.message))
        )


class BuiltInSupport(Scope):
    """A built-in backend claims every call that its adapter writes, but for the gaps."""

    gaps: Many[Gap]


class Support:
    """What one started backend claims. A profile of the user's replaces the built-in one."""

    def __init__(self, backend: Backend) -> None:
        self.selectors = backend.supports
        self.claims_all = backend.profile is not None
        """Under `--profile`, every case of the run is in a specification's scope."""
        self.gaps: list[Gap] | None = None
        """None where no built-in profile applies."""
        paths = backend.target.built_in_files("support.yaml")
        version, options = backend.version, backend.target.options
        if paths and not self.selectors:
            profile, _ = read_model(paths[0], BuiltInSupport, verbatim=["options"])
            if profile.applies_to(version, options):
                self.gaps = [gap for gap in profile.gaps if gap.applies_to(version, options)]

    def is_broken_by(self, trial: Trial, route: str, outcome: Outcome) -> bool:
        if outcome.status != "unsupported" or outcome.excused:
            return False
        if self.claims_all:
            return True
        if self.selectors:
            case_facts = facts(trial.case)
            return any(selects(selector, case_facts) for selector in self.selectors)
        if self.gaps is None or not outcome.refused:
            return False
        # The refusal may have come in a `before` step.
        steps = [facts(step.case) for step in (trial, *trial.earlier)]
        return not any(gap.excuses(step, route, outcome.message) for gap in self.gaps for step in steps)

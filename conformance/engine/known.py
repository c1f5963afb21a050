"""Known divergences: faults that stay violations in every report but do not fail the run."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion
from pydantic import AfterValidator, Field, model_validator

from conformance.engine.backend import Backend
from conformance.engine.selectors import Selector, facts, matches, matches_text, selects
from conformance.engine.symptoms import ErrorSize, Failure, Symptom
from conformance.errors import UserError
from conformance.schema.fields import Contradiction, Integer, Many, Model, Text
from conformance.schema.problems import read_model

BUILT_IN = Path(__file__).parents[1] / "known"
# A recorded error moves this little with the order of float operations, and further with a new fault.
_DRIFT = 0.01


def _specifiers(text: str) -> SpecifierSet:
    # A bare version means that version.
    return SpecifierSet(f"==={text}" if text[:1].isalnum() else text)


def _checked_versions(text: str) -> str:
    _specifiers(text)
    return text


class Divergence(Model):
    id: Text
    cause: Annotated[Text, Field(min_length=1)]
    versions: Annotated[Text, AfterValidator(_checked_versions)] = ""
    """Such as `>=2.13,<2.14`; every version unless set."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Conditions on the backend's options; null stands for one that is not set."""
    routes: Many[Text] = Field(default_factory=list)
    cases: Many[Text] = Field(default_factory=list)
    """Ids of cases that show it. The entry is flagged as stale for one that no longer does."""
    where: Many[Selector] = Field(default_factory=list)
    """Further cases that may show it."""
    symptom: Many[Symptom] = Field(default_factory=list)
    recorded: dict[str, tuple[Integer, ErrorSize]] = Field(default_factory=dict)
    """Cases that show it, each pinned to its number of elements out and its largest error."""
    cpu_dependent: bool = False
    """It shows on some CPUs only, or not on every run, so its absence is never flagged."""

    @model_validator(mode="after")
    def _check_cases(self) -> Self:
        if not self.cases and not self.recorded:
            raise Contradiction("cases", "needs the id of at least one case that shows it")
        if (self.cases or self.where) and not self.symptom:
            raise Contradiction("symptom", "is needed, to tell this fault from others in the same cases")
        return self

    @cached_property
    def listed(self) -> frozenset[str]:
        return frozenset((*self.cases, *self.recorded))

    def applies_to(self, version: str, options: Mapping[str, Any]) -> bool:
        try:
            in_range = not self.versions or _specifiers(self.versions).contains(version, prereleases=True)
        except InvalidVersion:
            in_range = False
        return in_range and all(matches(wanted, options.get(key)) for key, wanted in self.options.items())

    def covers_route(self, route: str) -> bool:
        return not self.routes or any(matches_text(pattern, route) for pattern in self.routes)

    def explains(self, failure: Failure, case_facts: Mapping[str, Any]) -> bool:
        case_id, judgement = failure.trial.case.id, failure.judgement
        if not self.covers_route(failure.route):
            return False
        if case_id in self.recorded:
            return judgement is not None and all(
                math.isclose(seen, pinned, rel_tol=_DRIFT)
                for seen, pinned in zip(
                    (judgement.out, judgement.max_error), self.recorded[case_id], strict=True
                )
            )
        covered = case_id in self.listed or any(selects(selector, case_facts) for selector in self.where)
        return covered and any(symptom.shows_in(failure) for symptom in self.symptom)


class KnownFile(Model):
    format: Literal[1] = 1
    divergences: Many[Divergence] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check_ids(self) -> Self:
        seen = set()
        for index, divergence in enumerate(self.divergences):
            if divergence.id in seen:
                raise Contradiction(("divergences", index, "id"), f"duplicate id {divergence.id}")
            seen.add(divergence.id)
        return self


def read_known(paths: Iterable[Path]) -> list[Divergence]:
    divergences: list[Divergence] = []
    problems: list[str] = []
    for path in paths:
        try:
            divergences += read_model(path, KnownFile, verbatim=["options", "recorded"])[0].divergences
        except UserError as error:
            problems += error.problems
    if problems:
        raise UserError(*problems)
    return divergences


class Known:
    """The entries that apply to one started backend."""

    def __init__(self, backend: Backend) -> None:
        target = backend.target
        built_in = BUILT_IN / f"{target.builtin}.yaml"
        entries = read_known([built_in] * built_in.is_file() + target.known)
        self.entries = [entry for entry in entries if entry.applies_to(backend.version, target.options)]
        self._general = [entry for entry in self.entries if entry.where]
        self._by_case: dict[str, list[Divergence]] = {}
        for entry in self.entries:
            for case_id in entry.listed:
                self._by_case.setdefault(case_id, []).append(entry)

    def explaining(self, failure: Failure) -> Divergence | None:
        candidates = [*self._by_case.get(failure.trial.case.id, ()), *self._general]
        case_facts = facts(failure.trial.case) if candidates else {}
        return next((entry for entry in candidates if entry.explains(failure, case_facts)), None)

    def promised(self, case_id: str) -> list[Divergence]:
        """The entries that must show in this case."""
        return [entry for entry in self._by_case.get(case_id, ()) if not entry.cpu_dependent]

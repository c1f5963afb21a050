"""The versions, options and routes of a backend that an entry of a file is about."""

from collections.abc import Mapping
from typing import Annotated, Any

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion
from pydantic import AfterValidator, Field

from conformance.core.schema.fields import Many, Model, Text
from conformance.core.selectors import matches, matches_text


def _specifiers(text: str) -> SpecifierSet:
    # A bare version means that version.
    return SpecifierSet(f"==={text}" if text[:1].isalnum() else text)


def _checked_versions(text: str) -> str:
    _specifiers(text)
    return text


class Scope(Model):
    versions: Annotated[Text, AfterValidator(_checked_versions)] = ""
    """Such as `>=2.13,<2.14`; every version unless set."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Conditions on the backend's options; null stands for one that is not set."""
    routes: Many[Text] = Field(default_factory=list)

    def applies_to(self, version: str, options: Mapping[str, Any]) -> bool:
        try:
            in_range = not self.versions or _specifiers(self.versions).contains(version, prereleases=True)
        except InvalidVersion:
            in_range = False
        # Older releases of packaging normalise a version, such as 20.08, before they compare it as text.
        in_range = in_range or version == self.versions
        return in_range and all(matches(wanted, options.get(key)) for key, wanted in self.options.items())

    def covers_route(self, route: str) -> bool:
        return not self.routes or any(matches_text(pattern, route) for pattern in self.routes)

"""Expands one entry of a case file into its combinations, each with a stable id."""

import hashlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from conformance.core.schema.fields import Contradiction
from conformance.core.schema.spelling import suggestion
from conformance.core.schema.yaml_files import Location

MAX_COMBINATIONS = 100_000
_LONGEST_LABEL = 48


@dataclass(frozen=True)
class Choice:
    """One value of one axis."""

    label: str
    keys: Mapping[str, Any]
    origins: Mapping[str, Location]
    """Where each key stands, within the entry."""


@dataclass(frozen=True)
class Combination:
    id: str
    keys: dict[str, Any]
    choices: tuple[Choice, ...]

    def origin(self, key: str | int) -> Location:
        for choice in reversed(self.choices):
            if isinstance(key, str) and key in choice.origins:
                return choice.origins[key]
        return (key,)


def _text(value: Any) -> str:
    if isinstance(value, Mapping):
        return "_".join(_text(value[key]) for key in sorted(value))
    if isinstance(value, list):
        nested = any(isinstance(item, list | Mapping) for item in value)
        return ("+" if nested else "x").join(map(_text, value)) or "none"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).strip().lower()


def _label(key: str, value: Any) -> str:
    """Depends on the value alone, so adding or reordering values renames nothing."""
    text = _text(value)
    if len(text) > _LONGEST_LABEL or not text.isprintable():
        text = hashlib.sha256(text.encode()).hexdigest()[:8]
    is_word = isinstance(value, str) and text.isidentifier() and text not in ("true", "false")
    return text if is_word else f"{key}:{text}"


def _choices(axis: str, values: Any) -> list[Choice]:
    place = ("matrix", axis)
    if isinstance(values, Mapping) and all(isinstance(keys, Mapping | None) for keys in values.values()):
        choices = [
            Choice(label, keys or {}, {key: (*place, label, key) for key in keys or {}})
            for label, keys in values.items()
        ]
    else:
        listed = values if isinstance(values, list) else [values]
        choices = [
            Choice(_label(axis, value), {axis: value}, {axis: (*place, index)})
            for index, value in enumerate(listed)
        ]
    if not choices:
        raise Contradiction(place, f"matrix: {axis} has no values, which leaves no case")
    return choices


class Matrix:
    """Raises `Contradiction` for a matrix that is malformed or too large."""

    def __init__(self, entry: Mapping[str, Any]) -> None:
        self.fixed = {key: value for key, value in entry.items() if key not in ("matrix", "exclude")}
        axes = entry.get("matrix") or {}
        if not isinstance(axes, Mapping):
            raise Contradiction("matrix", "matrix needs keys, each with a list of values")
        self.axes = {axis: _choices(axis, values) for axis, values in axes.items()}
        self.size = math.prod(map(len, self.axes.values()))
        if self.size > MAX_COMBINATIONS:
            raise Contradiction(
                "matrix", f"matrix makes {self.size:,} cases; the limit is {MAX_COMBINATIONS:,}"
            )
        for axis, choices in self.axes.items():
            if axis in self.fixed and all(axis in choice.keys for choice in choices):
                raise Contradiction(axis, f"{axis} is also in the matrix, which would override it")
        rules = entry.get("exclude") or []
        self.rules = [
            self._rule(*numbered) for numbered in enumerate(rules if isinstance(rules, list) else [rules])
        ]

    def _rule(self, index: int, rule: Any) -> list[tuple[int, set[str]]]:
        """For each axis that an `exclude` item names: its position, and the labels to drop."""
        if not isinstance(rule, Mapping) or not rule:
            raise Contradiction(("exclude", index), "exclude needs matrix keys with their values")
        conditions = []
        for axis, wanted in rule.items():
            place = ("exclude", index, axis)
            if axis not in self.axes:
                raise Contradiction(
                    place, f"exclude: {axis} is not in the matrix; {suggestion(axis, self.axes)}"
                )
            labels = {choice.label for choice in self.axes[axis]}
            several = isinstance(wanted, list) and _label(axis, wanted) not in labels
            dropped = set()
            for value in wanted if several else [wanted]:
                if not (found := labels & {_label(axis, value), _text(value)}):
                    raise Contradiction(place, f"exclude: {axis} is never {_text(value)}")
                dropped |= found
            conditions.append((list(self.axes).index(axis), dropped))
        return conditions

    def varies(self, key: str) -> bool:
        return any(key in choice.keys for choices in self.axes.values() for choice in choices)

    def __iter__(self) -> Iterator[Combination]:
        for choices in product(*self.axes.values()):
            if any(all(choices[axis].label in labels for axis, labels in rule) for rule in self.rules):
                continue
            keys = dict(self.fixed)
            for choice in choices:
                keys.update(choice.keys)
            labels = [choice.label for choice in choices if "name" not in choice.keys]
            yield Combination("/".join([str(keys.get("name", "")), *labels]), keys, choices)

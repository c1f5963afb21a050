"""Runs the source call, then every call that an adapter can write for the candidates, and keeps the best."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import NamedTuple, cast

import numpy as np

from conformance.api import Unsupported
from conformance.backends.adapter import Call
from conformance.engine.backend import Backend
from conformance.engine.trial import Trial
from conformance.errors import UserError
from conformance.ops import make_case
from conformance.tensors import Array, numpy_dtype, to_channels_first
from conformance.translate.sources.source import LONGEST_SIDE, Source
from conformance.translate.study import Difference, Grade, Keys, Probe, Study

# Where an image is laid out so as a rule; its other layouts may take other code.
_CHANNELS_LAST = ("opencv", "pillow", "tensorflow", "litert")
_FINALISTS = 3


@dataclass(frozen=True)
class Match:
    call: str
    differences: list[tuple[str, Difference | None]]
    """For each probe: its kind, and None where the call gave no output of the source's shape."""
    converts: bool
    """The input is first converted to float32."""
    detours: int
    """How many things it needs besides the one call: a conversion before or after, or further ops."""
    returns: str
    composed: bool

    @property
    def grade(self) -> Grade:
        grades = [(kind, found.grade if found else Grade.DIFFERENT) for kind, found in self.differences]
        worst = max(grade for _, grade in grades)
        usual = max((grade for kind, grade in grades if kind), default=worst)
        return Grade.MIXED if worst == Grade.DIFFERENT and usual <= Grade.ROUNDING else worst

    @property
    def agrees(self) -> list[str]:
        """The kinds of probe on which it is the same, up to rounding."""
        apart = {kind for kind, found in self.differences if not found or found.grade > Grade.ROUNDING}
        return list(dict.fromkeys(kind for kind, _ in self.differences if kind and kind not in apart))

    @property
    def measured(self) -> list[Difference]:
        return [found for _, found in self.differences if found]


@dataclass(frozen=True)
class Translation:
    dtype: str
    inputs: str
    """What was measured on, in words."""
    returns: str
    matches: dict[str, Match | None]
    """By backend; None where it has no call of that op for the type."""


class _Measurement(NamedTuple):
    call: Call
    returns: str
    difference: Difference


@dataclass
class _Candidate:
    """One native call, and the candidates' keys that lead to it."""

    route: str
    text: str
    keys: list[Keys] = field(default_factory=list)
    measured: dict[int, _Measurement | None] = field(default_factory=dict)
    """By the probe's place."""


class Search:
    def __init__(
        self, source: Source, dtype: str, origin: Backend, shapes: Sequence[tuple[int, int]]
    ) -> None:
        """Raises `UserError` if the source call takes none of the probes."""
        self.source, self.dtype = source, dtype
        self.study = cast(Study, import_module(f"{__package__}.{source.op}"))
        self.wanted: list[tuple[Probe, Array]] = []
        refusal = ""
        with np.errstate(all="ignore"):
            probes = self.study.probes(source, dtype, shapes)
        for probe in probes:
            trial = Trial(self._trial(self.study.carrier(), probe, "NCHW").case, probe.inputs)
            outcome = origin.execute(trial, source.call(probe.inputs))
            if outcome.output is None or not outcome.output.size:
                refusal = outcome.message or "its output is empty"
            elif outcome.output.size > 3 * LONGEST_SIDE**2:
                raise UserError(
                    f"for {probe.label}, the output is over {LONGEST_SIDE}x{LONGEST_SIDE}; see --input"
                )
            else:
                self.wanted.append((probe, outcome.output))
        if not self.wanted:
            raise UserError(f"{source.text} fails on {dtype}: {' '.join(refusal.split())[:400]}")

    def translation(self, targets: Mapping[str, Backend]) -> Translation:
        inputs = self.study.describe(self.dtype, [probe for probe, _ in self.wanted])
        with np.errstate(all="ignore"):
            matches = {name: self._best(backend) for name, backend in targets.items()}
        return Translation(self.dtype, inputs, self.wanted[0][1].dtype.name, matches)

    def _trial(self, keys: Keys, probe: Probe, layout: str) -> Trial:
        entry = {"name": "translate", "op": self.source.op, "dtype": self.dtype, "layout": layout} | keys
        case = make_case(entry | {"inputs": [{"shape": list(array.shape)} for array in probe.inputs]})
        with np.errstate(all="ignore"):
            return Trial(case, [array.astype(numpy_dtype(case.dtype), copy=False) for array in probe.inputs])

    def _calls(
        self, backend: Backend, keys: Keys, probe: Probe, wanted: Array
    ) -> Iterator[tuple[Trial, Call]]:
        last = self.source.op == "resize" and backend.target.builtin in _CHANNELS_LAST
        with suppress(ValueError, Unsupported):
            trial = self._trial(self.study.entry(keys, probe, wanted), probe, "NHWC" if last else "NCHW")
            # Routes that differ in a version number alone are one call, and the newest comes first.
            newest = {re.sub(r"-\d+$", "", call.route): call for call in reversed(backend.calls(trial))}
            for call in reversed(newest.values()):
                reads_case = not backend.adapter.speaks_python or re.search(
                    r"\bcase\b", f"{call.build} {call.feed} {call.run}"
                )
                yield trial, replace(call, shown=_as_keys(trial)) if reads_case else call

    def _best(self, backend: Backend) -> Match | None:
        screens = self.study.screens(self.wanted)
        found: dict[tuple[str, bool], _Candidate] = {}
        for keys in self.study.candidates(self.source, self.dtype):
            for _, call in self._calls(backend, keys, *self.wanted[screens[0]]):
                found.setdefault((call.text, "dtype" in keys), _Candidate(call.route, call.text)).keys.append(
                    keys
                )
        candidates = list(found.values())
        kept = {number for place in screens for number in self._finalists(backend, candidates, place)}
        matches = []
        for number in sorted(kept):
            matches.append(self._match(backend, candidates[number]))
            if matches[-1].grade == Grade.IDENTICAL and not matches[-1].detours:
                break
        return min(matches, key=_rank, default=None)

    def _finalists(self, backend: Backend, candidates: list[_Candidate], place: int) -> Iterator[int]:
        """All that agree on this probe, and the nearest few of each way to give the lengths."""
        for by_scale in (False, True):
            ranked = sorted(
                (found.difference.grade, found.difference.distance, number)
                for number, one in enumerate(candidates)
                if ("scale" in one.keys[0]) == by_scale and (found := self._measure(backend, one, place))
            )
            for rank, (grade, _, number) in enumerate(ranked):
                if rank < _FINALISTS or grade < Grade.DIFFERENT:
                    yield number

    def _measure(self, backend: Backend, candidate: _Candidate, place: int) -> _Measurement | None:
        """None where the call is not written for this probe, fails, or gives another shape."""
        if place in candidate.measured:
            return candidate.measured[place]
        probe, wanted = self.wanted[place]
        same_calls = (
            (trial, call)
            for keys in candidate.keys
            for trial, call in self._calls(backend, keys, probe, wanted)
            if call.route == candidate.route
            and _but_for_numbers(call.text) == _but_for_numbers(candidate.text)
        )
        found = None
        if (same := next(same_calls, None)) and (output := backend.execute(*same).output) is not None:
            trial, call = same
            got = to_channels_first(output, trial.case.layout)
            if got.shape == wanted.shape and self.study.comparable(wanted.dtype, got.dtype):
                found = _Measurement(call, got.dtype.name, self.study.compare(wanted, got, probe, trial))
        return candidate.measured.setdefault(place, found)

    def _match(self, backend: Backend, candidate: _Candidate) -> Match:
        measured = [self._measure(backend, candidate, place) for place in range(len(self.wanted))]
        differences = [
            (self.study.kind(*wanted), found.difference if found else None)
            for wanted, found in zip(self.wanted, measured, strict=True)
        ]
        call, returns, _ = next(filter(None, measured))
        converts = "dtype" in candidate.keys[0]
        detours = converts + call.composed + (returns != self.wanted[0][1].dtype.name)
        text = _as_people_write(call.text, self.source.op)
        return Match(text, differences, converts, detours, returns, call.composed)


def _rank(match: Match) -> tuple[Grade, int, float]:
    """A call with no detour beats one that is only a little closer. Of equals, the plainest is first."""
    distance = sum(found.distance if found else 1e9 for _, found in match.differences)
    if match.grade == Grade.DIFFERENT:
        return match.grade, -len(match.agrees), float(f"{distance * (1 + match.detours / 10):.2g}")
    if match.grade > Grade.ROUNDING:
        return match.grade, match.detours, distance
    return Grade.ROUNDING, match.detours, match.grade


def _as_keys(trial: Trial) -> str:
    """A backend that reads the case itself has one call for all; what tells them apart is the case."""
    entry = trial.case.to_entry()
    told = (key for key in entry if key not in ("name", "op", "inputs", "axes", "seed"))
    return f"the case with {', '.join(f'{key}: {entry[key]}' for key in told)}"


def _but_for_numbers(text: str) -> str:
    return re.sub(r"\d[\d.]*", "", text)


def _as_people_write(text: str, op: str) -> str:
    text = re.sub(r"^\[(.*) for image in images\]$", r"\1", text)
    return re.sub(r"\b[atx]([01])\b", lambda found: "x" if op == "resize" else "ab"[int(found[1])], text)

"""Finds the first clue that fits a failure and survives further inputs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from conformance.core.judging.failure import Failure
from conformance.core.judging.trial import Trial
from conformance.core.op import OPS
from conformance.core.op.clues import Category, Clue, OpClues, Rewrite, keyed
from conformance.core.op.observation import Observation, Prober, Runs, elements
from conformance.ops.common import patterns, places, probes
from conformance.ops.common.layouts import layout_clues, type_clues
from conformance.ops.common.patterns import mean_error_cause

UNEXPLAINED = "unexplained"
UNCONFIRMED = " (unconfirmed)"
SOME_SIZES = ", at some sizes only"

_LARGE = 50_000
# The elements that the reference may derive for one failure's conventions: about a quarter of a second.
_WORK = 8_000_000
_LONGEST_LENGTHENED = 1_000_000
_LISTED = 3
_REMEMBERED_PROBES = 512
_OF_ANY_OP = OpClues(
    conventions=lambda seen: [layout_clues(seen)],
    patterns=(
        patterns.INVENTS_NON_FINITE,
        patterns.TRUNCATION,
        patterns.CONSTANT,
        patterns.SHIFTED,
        patterns.SCALED,
        patterns.MISPLACED,
        places.ONE_CHANNEL,
    ),
)


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    """It holds none of the case's numbers, so that failures with one cause can be grouped."""
    category: Category


class Diagnoser:
    def __init__(self, backend: Runs | None) -> None:
        """Without a backend nothing can be confirmed, and causes say so."""
        self.backend = backend
        self._probers: dict[str, Prober] = {}
        self._probes: dict[tuple[str, str], Observation | None] = {}

    def diagnose(self, failure: Failure) -> Diagnosis:
        """The failure must have an output."""
        assert failure.outcome.output is not None
        prober = self._probers.setdefault(failure.route, Prober(self.backend, failure.route))
        with np.errstate(all="ignore"):
            seen = Observation(keyed(tolerance=None)(failure.trial), failure.outcome.output, prober)
            if not seen.fails:
                return Diagnosis("outside the user's tolerance, within the derived range", "imprecise")
            if prober.precision.arithmetic and not seen.trial.judge(seen.raw).violation:
                return Diagnosis("right in real numbers, but not the profile's own arithmetic", "imprecise")
            if seen.case.before and self.backend:
                alone = prober.observe(Trial(seen.case.changed(before=None), seen.trial.inputs))
                if alone and not alone.fails:
                    return Diagnosis("stale state", "wrong")
                seen = alone or seen
            return _Inquiry(self, seen).diagnosis()

    def probe(self, prober: Prober, trial: Trial) -> Observation | None:
        """Many failures share a probe, and with it every clue that it has refuted."""
        key = prober.route, repr(trial.case.to_entry() | {"name": "", "note": "", "tags": "", "tier": ""})
        if key not in self._probes:
            if len(self._probes) >= _REMEMBERED_PROBES:
                del self._probes[next(iter(self._probes))]
            self._probes[key] = prober.observe(trial)
        return self._probes[key]


class _Inquiry:
    """The diagnosis of one failure. Each further input is run only when it is first needed."""

    def __init__(self, diagnoser: Diagnoser, seen: Observation) -> None:
        self.diagnoser, self.seen = diagnoser, seen
        clues = OPS[seen.case.op].clues
        self.clues = clues() if clues else _OF_ANY_OP
        self.size = elements(seen.case)

    def _rewritten(self, rewrite: Rewrite) -> Trial | None:
        try:
            trial = rewrite(self.seen.trial) if self.diagnoser.backend else self.seen.trial
        except ValueError:
            return None
        return None if trial is self.seen.trial else trial

    def _observed(self, rewrite: Rewrite, largest: float = math.inf) -> Observation | None:
        trial = self._rewritten(rewrite)
        return self.seen.prober.observe(trial) if trial and elements(trial.case) <= largest else None

    def _shared(self, rewrite: Rewrite) -> Observation | None:
        trial = self._rewritten(rewrite)
        if trial is None or elements(trial.case) > _LARGE:
            return None
        return self.diagnoser.probe(self.seen.prober, trial)

    @cached_property
    def on_moderate_shape(self) -> Observation | None:
        """What the backend gives for the same keys on a moderate shape."""
        return self._shared(self.clues.moderate_shape)

    @property
    def fails_on_moderate_shape(self) -> bool:
        return self.on_moderate_shape is not None and self.on_moderate_shape.fails

    @cached_property
    def refilled(self) -> Observation | None:
        """What it gives for other values. A large shape is spared where the moderate one fails too."""
        return (
            None if self.size > _LARGE and self.fails_on_moderate_shape else self._observed(probes.refilled)
        )

    @cached_property
    def special(self) -> list[Observation]:
        """Where the moderate shape passes, the fault has a condition, and more shapes must bear it out."""
        if self.fails_on_moderate_shape:
            return []
        longer = self._observed(self.clues.longer_axis, _LONGEST_LENGTHENED)
        return [seen for seen in (longer, *map(self._shared, self.clues.special_cases)) if seen]

    @cached_property
    def further_failures(self) -> list[Observation]:
        """The further inputs that fail too."""
        tried = [self.on_moderate_shape, self.refilled, self._shared(self.clues.other_numbers), *self.special]

        def own_values(trial: Trial) -> Trial:
            return probes.with_values_of(trial, self.clues.moderate_shape(trial))

        further = (self._observed(rewrite) for rewrite in (own_values, probes.mirrored))
        failing = [seen for seen in tried if seen and seen.fails]
        return failing or list(islice((seen for seen in further if seen and seen.fails), 1))

    @property
    def is_confirmed(self) -> bool:
        """An output of one value, such as a saturated one, fits too many conventions to confirm any."""
        return any((seen.raw != seen.raw.flat[0]).any() for seen in self.further_failures if seen.raw.size)

    def diagnosis(self) -> Diagnosis:
        seen = self.seen
        if found := self._convention():
            return found
        if seen.judgement.violation == "dtype":
            return Diagnosis("wrong dtype", "wrong")
        if seen.judgement.violation == "shape":
            return self._wrong_shape()
        again = seen.prober.observe(seen.trial) if self.size <= _LARGE else None
        if again and again.raw.tobytes() != seen.raw.tobytes():
            return Diagnosis("not repeatable: the same call gives another output", "wrong")
        if seen.judgement.bias:
            return Diagnosis(mean_error_cause(seen), "imprecise")
        return self._pattern() or self._last_resort()

    def _wrong_shape(self) -> Diagnosis:
        same_rank = self.seen.raw.ndim == len(self.seen.case.output_shape())
        conditions = (clue for clue in self.clues.patterns if clue.is_condition)
        when = next((f", {clue.cause}" for clue in conditions if clue.verdict(self.seen)), "")
        return Diagnosis((self.clues.wrong_shape if same_rank else "wrong rank") + when, "wrong")

    def _convention(self) -> Diagnosis | None:
        """The simplest convention that holds on every shape tried, or else on those that fail."""
        allowed = max(_WORK // self.size, 2)
        partial: list[Clue] = []
        sieve = self.on_moderate_shape if self.fails_on_moderate_shape else None
        for group in chain([type_clues(self.seen)], self.clues.conventions(sieve or self.seen)):
            if sieve:
                group = [clue for clue in group if clue.verdict(sieve)]
            fitting = [clue for clue in group[:allowed] if self._fits(clue)]
            allowed = max(allowed - len(group), 0)
            if general := [clue for clue in fitting if self._is_general(clue)]:
                rivals = self._told_apart(general)
                return (
                    Diagnosis(rivals[0].cause, rivals[0].category) if self.is_confirmed else _any_of(rivals)
                )
            partial = partial or fitting
        # On a small input, any wide filter spreads a NaN everywhere.
        if not partial or not self.is_confirmed or math.isinf(self.seen.judgement.max_error):
            return None
        first, *others = partial
        return _any_of(partial, SOME_SIZES) if others else Diagnosis(first.cause + SOME_SIZES, first.category)

    def _fits(self, clue: Clue) -> bool:
        if not clue.verdict(self.seen) or (self.refilled and not clue.verdict(self.refilled)):
            return False
        return all(map(clue.verdict, self.further_failures))

    def _is_general(self, clue: Clue) -> bool:
        return all(clue.verdict(seen) for seen in (self.on_moderate_shape, *self.special) if seen)

    def _told_apart(self, rivals: list[Clue]) -> list[Clue]:
        """The rival clues that still fit after the special cases."""
        for rewrite in self.clues.special_cases:
            if len(rivals) > 1 and (seen := self._shared(rewrite)):
                rivals = [clue for clue in rivals if clue.verdict(seen)] or rivals
        return rivals

    def _pattern(self) -> Diagnosis | None:
        further = [
            seen for seen in self.further_failures if seen.judgement.violation in ("values", "truncation")
        ]
        for clue in self.clues.patterns:
            if all(clue.verdict(seen) is not False for seen in (*further, self.seen)):
                if any(map(clue.verdict, further)):
                    return Diagnosis(clue.cause, clue.category)
                if not further and clue.verdict(self.seen):
                    return _any_of([clue])
        return None

    def _last_resort(self) -> Diagnosis:
        if (
            self.on_moderate_shape
            and not self.on_moderate_shape.fails
            and self.refilled
            and self.refilled.fails
        ):
            return Diagnosis(
                "only on large tensors" if self.size > _LARGE else UNEXPLAINED + SOME_SIZES, "wrong"
            )
        return Diagnosis(UNEXPLAINED, "wrong")


def _any_of(clues: Sequence[Clue], condition: str = "") -> Diagnosis:
    listed = [clue.cause for clue in clues[:_LISTED]]
    if len(clues) > _LISTED:
        listed.append("others")
    return Diagnosis("; or ".join(listed) + condition + UNCONFIRMED, clues[0].category)

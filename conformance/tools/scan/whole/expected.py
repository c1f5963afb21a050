"""What a model should compute on one set of inputs.

A baseline runtime runs the file as it is written. The reference judges each node of ours in that run, and
replaces the output of one that is wrong, so the baseline is trusted only with the other ops.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from conformance.core.tensors import Array
from conformance.formats.nodes import Step
from conformance.run.model_files import FileRun
from conformance.tools.scan.whole.in_place import same_but_for_ones
from conformance.tools.scan.whole.model import Runner, Tensors
from conformance.tools.scan.whole.rounding import (
    FINE,
    NUDGED_RUNS,
    Gap,
    Grain,
    Noise,
    agree,
    gap,
    is_float,
    nudged,
)


class NoBaseline(Exception):
    """The baseline cannot run the model."""

    def __init__(self, run: FileRun) -> None:
        super().__init__(run.message)
        self.loaded = run.loaded


class Expected:
    def __init__(self, baseline: Runner, feeds: Tensors) -> None:
        """Raises `NoBaseline`, as every method may."""
        self.baseline, self.feeds = baseline, feeds
        self.model, self.flow = baseline.model, baseline.model.flow
        self.corrections: Tensors = {}
        self.has_ties = False
        self.forms: dict[str, tuple[tuple[int, ...], np.dtype[np.generic]]] = {}
        self._nudged_outputs: dict[Grain, list[Tensors]] = {}
        for portion in self.flow.portions():
            self._correct(portion)
        self.outputs = self.tensors(self.flow.outline.outputs)
        self.forms |= {name: (array.shape, array.dtype) for name, array in self.outputs.items()}

    def run(self, wanted: Sequence[str], replaced: Tensors, feeds: Tensors | None = None) -> Tensors:
        """The baseline's own values, where the readers of some tensors get others."""
        run = self.baseline.run(feeds or self.feeds, wanted, replaced)
        if run.status != "ok":
            raise NoBaseline(run)
        return run.tensors

    def tensors(
        self, wanted: Sequence[str], replaced: Tensors | None = None, feeds: Tensors | None = None
    ) -> Tensors:
        """The right values of these tensors, or what they become if some are `replaced`."""
        given = self.corrections | (replaced or {})
        return {name: given.get(name, array) for name, array in self.run(wanted, given, feeds).items()}

    def _correct(self, portion: Sequence[Step]) -> None:
        wanted = self.flow.tensors_of(portion)
        tensors = self.feeds | self.tensors(wanted)
        for step in portion:
            name = step.outputs[0]
            seen = self.baseline.judged(step, tensors)
            self.has_ties |= bool(seen and (seen.judgement.ties or seen.rounds_to_integers))
            if not seen or not seen.judgement.violation:
                continue
            if not seen.gap(self.model.grain_of(step), self.flow.type(name).quantized).is_rounding:
                right, own = seen.right, tensors[name]
                fits = seen.judgement.violation != "shape" or same_but_for_ones(right.shape, own.shape)
                self.corrections[name] = right.reshape(own.shape if fits else right.shape[-own.ndim :])
                tensors = self.feeds | self.tensors(wanted)
        self.forms |= {name: (array.shape, array.dtype) for name, array in tensors.items()}

    @cached_property
    def _first_inexact(self) -> Tensors:
        """Where rounding starts: the inputs, or the first floats made of integer ones, such as embeddings."""
        inexact = {name for name, array in self.feeds.items() if self._is_inexact(name, array)}
        first = []
        for step in self.flow.steps:
            if inexact.isdisjoint(step.inputs):
                own = [name for name in self.flow.writes(step) if name in self.forms]
                floats = [name for name in own if self._is_inexact(name, np.empty(0, self.forms[name][1]))]
                first += floats
                inexact.update(floats)
            else:
                inexact.update(step.outputs)
        return self.tensors(first) if first else {}

    def _is_inexact(self, name: str, array: Array) -> bool:
        return is_float(array) or self.flow.type(name).quantized

    def nudge(self, tensors: Mapping[str, Array], grain: Grain, seed: int) -> Tensors:
        random = np.random.default_rng(seed)
        return {name: nudged(x, grain, self.flow.type(name).quantized, random) for name, x in tensors.items()}

    def _nudged_runs(self, wanted: Sequence[str], grain: Grain) -> list[Tensors]:
        starts = self._first_inexact | self.corrections
        return [
            self.tensors(wanted, self.nudge(starts, grain, seed), self.nudge(self.feeds, grain, seed))
            for seed in range(NUDGED_RUNS)
        ]

    def gaps(self, got: Tensors, declared: Grain = FINE, beside: Tensors | None = None) -> dict[str, Gap]:
        """How far tensors are from their right values, and whether the model makes that much of rounding.

        `beside` holds other values to measure from.
        """
        grain = max(self.model.grain, declared)
        are_outputs = got.keys() <= self.outputs.keys()
        right = self.outputs if are_outputs else self.tensors(list(got))

        def measured(runs: Sequence[Tensors]) -> dict[str, Gap]:
            found = {}
            for name in (name for name in right if name in got):
                noise = Noise(right[name], [run[name] for run in runs])
                origin = (beside or right).get(name, right[name])
                found[name] = gap(got[name], origin, grain, self.flow.type(name).quantized, noise)
            return found

        if agree(found := measured([])):
            return found
        if not are_outputs:
            return measured(self._nudged_runs(list(got), grain))
        if grain not in self._nudged_outputs:
            self._nudged_outputs[grain] = self._nudged_runs(list(right), grain)
        return measured(self._nudged_outputs[grain])

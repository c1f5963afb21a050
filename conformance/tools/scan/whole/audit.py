"""Checks every step of a model on the inputs that it really got on a runtime.

An error that came with a step's inputs does not count against it, so depth amplifies nothing here.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from conformance.core.tensors import Array
from conformance.formats.nodes import Step
from conformance.tools.scan.whole.expected import Expected, NoBaseline
from conformance.tools.scan.whole.flow import is_random
from conformance.tools.scan.whole.in_place import InPlace
from conformance.tools.scan.whole.model import Runner, Tensors
from conformance.tools.scan.whole.rounding import NUDGED_RUNS, Gap, Noise, gap, near_zero_after
from conformance.tools.scan.whole.verdict import Problem

# The tensors of this many problems of each sort are kept, to find their causes and their effects.
_KEPT = 8


@dataclass
class Audit:
    runner: Runner
    feeds: Tensors
    expected: Expected | None
    problems: list[Problem] = field(default_factory=list)
    passed: dict[str, Literal["reproduces", "ties", "inconclusive"]] = field(default_factory=dict)
    outputs: Tensors = field(default_factory=dict)
    """The model's outputs in the runs that were checked."""
    evidence: dict[str, InPlace] = field(default_factory=dict)
    wrong_values: Tensors = field(default_factory=dict)
    unseen: str = ""
    """Why some steps could not be checked."""

    def run(self) -> "Audit":
        for portion in self.runner.model.flow.portions():
            self.check(portion, self._inner_tensors(portion))
        return self

    def _inner_tensors(self, portion: Sequence[Step]) -> Tensors:
        """All that the runtime will give of these steps' tensors, or else those of our nodes."""
        flow, forms = self.runner.model.flow, self.expected.forms if self.expected else None
        ours = [step for step in portion if step.outputs[0] in flow.nodes]
        for steps in (portion, ours) if forms else (ours,):
            wanted = [name for name in flow.tensors_of(steps) if not forms or name in forms]
            if not wanted:
                continue
            run = self.runner.run(self.feeds, wanted, forms=forms)
            if run.status == "ok":
                return run.tensors
            self.unseen = f"the runtime does not give its inner tensors ({run.message})"
        return {}

    def check(self, portion: Sequence[Step], tensors: Tensors) -> None:
        flow = self.runner.model.flow
        self.outputs |= {name: tensors[name] for name in flow.outline.outputs if name in tensors}
        tensors = self.feeds | tensors
        found: dict[str, Problem] = {}
        others = []
        for step in portion:
            if seen := self.runner.judged(step, tensors):
                found |= self._check_ours(step, seen)
            elif not is_random(step) and all(name in tensors for name in self._numeric(flow.reads(step))):
                others.append(step)
        found |= self._check_others(others, tensors)
        for name in (name for step in portion for name in step.outputs if name in found):
            self.problems.append(found[name])
            if not found[name].is_slight and len(self.wrong_values) < _KEPT:
                self.wrong_values[name] = tensors[name]

    def _numeric(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if self.expected and name in self.expected.forms]

    def _check_ours(self, step: Step, seen: InPlace) -> dict[str, Problem]:
        name, judgement = step.outputs[0], seen.judgement
        if not judgement.violation:
            unproven = judgement.verdict != "pass"
            self.passed[name] = "ties" if judgement.ties else "inconclusive" if unproven else "reproduces"
            return {}
        model = self.runner.model
        grain = max(model.grain_of(step), self.runner.declared_grain)
        problem = self.problem(step, name, seen.gap(grain, model.flow.type(name).quantized), judged=True)
        if not problem.is_last_digits and len(self.evidence) < (_KEPT if problem.is_slight else 2 * _KEPT):
            self.evidence[name] = seen
        return {name: problem}

    def _check_others(self, steps: Sequence[Step], tensors: Tensors) -> dict[str, Problem]:
        try:
            gaps = self._local_gaps(steps, tensors)
        except NoBaseline as reason:
            self.unseen = f"the baseline does not run on the runtime's inner tensors ({reason})"
            return {}
        producers = self.runner.model.flow.producers
        return {
            name: self.problem(producers[name], name, found, judged=False)
            for name, found in gaps.items()
            if not found.is_rounding
        }

    def _local_gaps(self, steps: Sequence[Step], tensors: Tensors) -> dict[str, Gap]:
        """How far the steps' outputs are from what the baseline makes of the same inputs."""
        expected, flow = self.expected, self.runner.model.flow
        if expected is None:
            return {}
        gaps = {
            name: Gap(
                float("inf"),
                0,
                float("inf"),
                shapes=(list(tensors[name].shape), list(expected.forms[name][0])),
            )
            for step in steps
            for name in self._numeric(step.outputs)
            if name in tensors and tensors[name].ndim != len(expected.forms[name][0])
        }
        # The baseline would stop at a tensor of another rank, and with it the check of every step.
        steps = [step for step in steps if gaps.keys().isdisjoint([*flow.reads(step), *step.outputs])]
        wanted = [name for step in steps for name in self._numeric(step.outputs) if name in tensors]
        if not wanted:
            return gaps
        right = expected.run(wanted, self._read_by(wanted, tensors))
        gaps |= {name: self._gap(name, tensors, right[name], []) for name in wanted}
        # Only a step that is off needs to know how much it makes of its inputs' rounding.
        if off := [name for name in wanted if not gaps[name].is_rounding]:
            grain = max(
                self.runner.declared_grain,
                *(self.runner.model.grain_of(flow.producers[name]) for name in off),
            )
            given, runs = self._read_by(off, tensors), []
            for seed in range(NUDGED_RUNS):
                with suppress(NoBaseline):
                    runs.append(
                        expected.run(
                            off, expected.nudge(given, grain, seed), expected.nudge(self.feeds, grain, seed)
                        )
                    )
            gaps |= {name: self._gap(name, tensors, right[name], [run[name] for run in runs]) for name in off}
        return gaps

    def _read_by(self, outputs: Sequence[str], tensors: Tensors) -> Tensors:
        flow = self.runner.model.flow
        return {
            name: tensors[name]
            for own in outputs
            for name in flow.reads(flow.producers[own])
            if name in tensors
        }

    def _gap(self, name: str, tensors: Tensors, right: Array, nudged_runs: Sequence[Array]) -> Gap:
        model = self.runner.model
        step = model.flow.producers[name]
        near_zero = near_zero_after([tensors[own] for own in step.inputs if own in tensors])
        grain = max(model.grain_of(step), self.runner.declared_grain)
        return gap(
            tensors[name], right, grain, model.flow.type(name).quantized, Noise(right, nudged_runs), near_zero
        )

    def problem(self, step: Step, name: str, found: Gap | None, judged: bool) -> Problem:
        flow = self.runner.model.flow
        shown = flow.named_after(step)
        return Problem(shown.name, shown.kind, name, judged, found)

"""Scans a draft. It keeps the original's tensors, so it is held to what the original's nodes mean."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from conformance.formats.nodes import Node
from conformance.run.backend import Backend
from conformance.tools.scan.whole.doubts import doubt
from conformance.tools.scan.whole.judging import judge_model
from conformance.tools.scan.whole.model import Model, Runner
from conformance.tools.scan.whole.samples import Sample
from conformance.tools.scan.whole.verdict import Problem, Verdict

Verdicts = dict[Backend, Verdict]

# What these do for speed is to compute in a half type, which nothing in an ONNX file can forbid.
_LOWER_THE_PRECISION = ("openvino",)
_WITH_BODIES = ("If", "Loop", "Scan")


@dataclass
class Judge:
    model: Model
    nodes: Sequence[Node]
    samples: Sequence[Sample]
    backends: Sequence[Backend]

    @property
    def doubted_baselines(self) -> set[Backend]:
        """The reference cannot correct the baseline inside a subgraph, so there it must be mended too."""
        return {sample.baseline.backend for sample in self.samples if sample.baseline and sample.doubt}

    def verdicts(self, draft: Path, rewritten: Collection[str]) -> Verdicts:
        model = replace(self.model, path=draft)
        samples = [self._sample(sample, model, rewritten) for sample in self.samples]
        return {backend: judge_model(Runner(model, backend), samples) for backend in self.backends}

    def _sample(self, sample: Sample, draft: Model, rewritten: Collection[str]) -> Sample:
        """A baseline that fails on the original runs the draft instead. The reference still checks it."""
        if sample.baseline is None or (sample.expected and not sample.doubt):
            return sample
        baseline = replace(sample.baseline, model=draft)
        unchanged = [node for node in self.nodes if node.name not in rewritten]
        return Sample(sample.label, sample.feeds, baseline, doubt=doubt(baseline, unchanged))


def wrong_nodes(verdict: Verdict) -> list[Problem]:
    return [problem for problem in verdict.problems if not problem.is_slight]


def did_not_run(verdict: Verdict) -> bool:
    return verdict.state in ("fails to load", "fails to run")


def with_setting(backend: Backend, verdict: Verdict) -> Verdict | None:
    """The verdict at full precision, if the runtime's default precision spoils the model."""
    other = verdict.as_written
    if backend.target.builtin not in _LOWER_THE_PRECISION or other is None:
        return None
    anyway = {problem.tensor for problem in other.problems}
    spoils = not other.is_wrong or any(each.tensor not in anyway for each in wrong_nodes(verdict))
    return other if spoils else None


def worth_mending(backend: Backend, verdict: Verdict) -> Verdict:
    """Once a half type spoils an op that has no rewrite, only the faults at full precision can be mended."""
    can_rewrite_all = all(each.judged or each.kind in _WITH_BODIES for each in wrong_nodes(verdict))
    return verdict if can_rewrite_all else with_setting(backend, verdict) or verdict

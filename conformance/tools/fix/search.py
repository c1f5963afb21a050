"""Tries one way after another to mend each wrong node, until a scan of the whole draft finds none."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from conformance.core.tensors import FLOATS, INTEGERS
from conformance.formats.nodes import Step
from conformance.run.backend import Backend
from conformance.tools.fix.alone import Alone
from conformance.tools.fix.building import Rewrite
from conformance.tools.fix.destination import Draft
from conformance.tools.fix.editing import Edits, edited
from conformance.tools.fix.eltwise import eltwise_rewrites
from conformance.tools.fix.judging import Judge, Verdicts, did_not_run, worth_mending, wrong_nodes
from conformance.tools.fix.resize.plain import plain_rewrites
from conformance.tools.fix.resize.restated import restated_rewrites
from conformance.tools.fix.sites import Site
from conformance.tools.scan.whole.verdict import Problem, Verdict


class Search:
    def __init__(self, judge: Judge, sites: Mapping[str, Site], draft: Draft, folder: Path) -> None:
        self.judge, self.sites, self.draft, self.folder = judge, sites, draft, folder
        self.flow = judge.model.flow
        self.stuck: list[Site] = []
        """The nodes that are wrong alone, and for which no rewrite is right."""
        self._chosen: dict[str, Edits] = {}
        """By the tensor that was wrong, or the label of a node that is wrong alone."""
        self._untried: dict[str, Iterator[Edits]] = {}
        self._as_written: dict[Backend, bool] = {}
        """Whether the model needs each backend's setting anyway. Its rewrites may then count on it too."""

    @property
    def edits(self) -> Edits:
        chosen = self._chosen.values()
        return Edits(
            {label: rewrite for each in chosen for label, rewrite in each.rewrites.items()},
            list(dict.fromkeys(tensor for each in chosen for tensor in each.barriers)),
        )

    def run(self, verdicts: Verdicts) -> Verdicts:
        """From the original's verdicts to those of the draft that it leaves."""
        self._as_written = {
            backend: worth_mending(backend, verdict) is not verdict for backend, verdict in verdicts.items()
        }
        self._mend_unseen()
        changed = bool(self.edits) or self.draft.is_tidied or self._advance(verdicts)
        self._write()
        while changed:
            verdicts = self.judge.verdicts(self.draft.path, self.edits.rewrites)
            changed = self._advance(verdicts)
            self._write()
        return verdicts

    def _write(self) -> None:
        self.draft.write(edited(self.draft.original, self.sites, self.edits))

    def _mend_unseen(self) -> None:
        """A scan does not show a subgraph's nodes, nor a resize at other lengths. So each is tried alone."""
        in_subgraphs = self._as_written | dict.fromkeys(self.judge.doubted_baselines, True)
        for site in self.sites.values():
            alone = Alone(site, in_subgraphs if site.in_subgraph else self._as_written, self.folder)
            if not (alone.is_wrong() if site.in_subgraph else alone.is_wrong_only_at_other_lengths()):
                continue
            if edits := next(_rewritten(alone), None):
                self._chosen[site.label] = edits
            else:
                self.stuck.append(site)

    def _advance(self, verdicts: Verdicts) -> bool:
        """Takes the next option for each wrong node. False if nothing changes."""
        # A barrier that fails to help can move the blame to the node that it stands behind.
        causes = {tensor: cause for cause, edits in self._chosen.items() for tensor in edits.barriers}
        causes |= {tensor: tensor for tensor in self._untried}
        wrong = {
            causes.get(problem.tensor, problem.tensor): (problem, verdict)
            for verdict in map(worth_mending, verdicts, verdicts.values())
            for problem in wrong_nodes(verdict) or self._suspects(verdict)
        }
        before = dict(self._chosen)
        for tensor, (problem, verdict) in wrong.items():
            if edits := next(self._untried.setdefault(tensor, self._options(problem, verdict)), None):
                self._chosen[tensor] = edits
            else:
                self._chosen.pop(tensor, None)
        return self._chosen != before

    def _suspects(self, verdict: Verdict) -> list[Problem]:
        """If no part of a model runs, a scan blames no node. The first may still be the cause."""
        flow = self.flow
        first = next((step for step in flow.steps if flow.writes(step)), None)
        if first is None or not did_not_run(verdict):
            return []
        shown, tensor = flow.named_after(first), first.outputs[0]
        return [Problem(shown.name, shown.kind, tensor, judged=tensor in flow.nodes)]

    def _options(self, problem: Problem, verdict: Verdict) -> Iterator[Edits]:
        unfused = verdict.as_written.problems if verdict.as_written else []
        may_be_fused = all(each.tensor != problem.tensor for each in unfused)
        barriers = self._barriers(self.flow.producers[problem.tensor]) if may_be_fused else iter(())
        site = self.sites.get(problem.name) if problem.judged else None
        if site and (alone := Alone(site, self._as_written, self.folder)).probes:
            # If it is right alone, the fault most likely lies in a fusion.
            if not alone.is_wrong():
                yield from barriers
            yield from _rewritten(alone)
        yield from barriers

    def _barriers(self, step: Step) -> Iterator[Edits]:
        """Around a step, the nearest and the fewest first."""
        flow = self.flow

        def usable(names: Sequence[str]) -> list[str]:
            varying = [
                name for name in dict.fromkeys(names) if name in flow.producers or name in flow.outline.inputs
            ]
            plain = [name for name in varying if not flow.type(name).quantized]
            return [name for name in plain if flow.type(name).dtype in (*FLOATS, *INTEGERS)]

        inputs, outputs = usable(step.inputs), usable(step.outputs)
        earlier = usable(
            [name for own in step.inputs if own in flow.producers for name in flow.producers[own].inputs]
        )
        computed = [name for name in (*inputs, *earlier) if name in flow.producers]
        groups = [*([name] for name in computed[:4]), outputs, inputs, [*inputs, *earlier, *outputs]]
        return (Edits(barriers=list(group)) for group in dict.fromkeys(map(tuple, groups)) if group)


def _rewritten(alone: Alone) -> Iterator[Edits]:
    """The rewrites that are right alone: first those that keep the op, and then the others, fastest first."""
    site = alone.site
    for rewrite in restated_rewrites(site) if site.is_resize else ():
        if alone.seconds(rewrite.nodes) is not None:
            yield Edits({site.label: rewrite})
    timed: list[tuple[float, Rewrite]] = []
    for rewrite in plain_rewrites(site) if site.is_resize else eltwise_rewrites(site):
        if (seconds := alone.seconds(rewrite.nodes)) is not None:
            timed.append((seconds, rewrite))
    for _, rewrite in sorted(timed, key=lambda pair: pair[0]):
        yield Edits({site.label: rewrite})

"""Compares what a file means with what its source computes."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from conformance.core.call import Outcome
from conformance.core.errors import UserError, forgiving
from conformance.core.judging.failure import Failure
from conformance.core.tensors import Array
from conformance.explain.diagnoser import UNEXPLAINED, Diagnoser
from conformance.reference.accepted import FULL_PRECISION
from conformance.run.model_files import SECONDS
from conformance.tools.scan.case_file import short
from conformance.tools.scan.outcomes import wrapped
from conformance.tools.scan.source.pairing import Parting, first_parting
from conformance.tools.scan.source.running import Source, SourceFailed, Trace
from conformance.tools.scan.source.sketches import layouts
from conformance.tools.scan.whole.expected import Expected, NoBaseline
from conformance.tools.scan.whole.flow import is_random
from conformance.tools.scan.whole.in_place import judged, same_but_for_ones
from conformance.tools.scan.whole.model import Tensors
from conformance.tools.scan.whole.rounding import FINE, Gap, agree, gap
from conformance.tools.scan.whole.samples import Sample
from conformance.tools.scan.whole.verdict import Problem
from conformance.tools.scan.whole.wording import outputs_line, size_of

State = Literal["same", "ties", "inconclusive", "changed"]
_HEADINGS: dict[State, str] = {
    "same": "SAME",
    "ties": "SAME up to ties",
    "inconclusive": "INCONCLUSIVE",
    "changed": "CHANGED by the conversion",
}
_MOST_TIES = 16
_SECOND_READING = "the file's op can be read in two ways, and the baseline follows the other"


@dataclass
class Comparison:
    source: str
    state: State
    inputs: str = ""
    message: str = ""
    outputs: dict[str, Gap] = field(default_factory=dict)
    node: Problem | None = None
    """The file's first node whose meaning changed."""
    operation: str = ""
    """What the source computes there."""

    def lines(self) -> Iterator[str]:
        yield wrapped(f"Against its source, {self.source}: {_HEADINGS[self.state]}")
        if line := outputs_line(self.outputs, self.inputs) + self.message:
            yield wrapped(line, "  ")
        if (node := self.node) and node.gap:
            line = f"First changed node: {short(node.kind)} {short(node.name)} {size_of(node.gap)}. "
            line += f"In the source it is {short(self.operation) or 'an input'}."
            yield wrapped(line + (f" Cause: {node.cause}." if node.cause else ""), "  ")


def compare(name: str, samples: Sequence[Sample], memory_limit: int, seconds: float | None) -> Comparison:
    first, *further = samples
    if first.expected is None:
        return Comparison(
            name, "inconclusive", message=f"The file has no outputs to compare: {first.problem}."
        )
    flow = first.expected.flow
    if any(flow.type(own).quantized for own in flow.outline.types) or any(map(is_random, flow.steps)):
        return Comparison(name, "inconclusive", message="The file is quantized or random, so it must differ.")
    with closing(Source(name, memory_limit, seconds or SECONDS)) as source:
        found = _on_sample(source, first)
        for sample in further:
            if found.state == "changed" or not sample.suits_the_model:
                continue
            try:
                other = _on_sample(source, sample)
            except SourceFailed:
                continue  # These are not inputs for this model.
            found = max(found, other, key=lambda each: list(_HEADINGS).index(each.state))
    return found


def _on_sample(source: Source, sample: Sample) -> Comparison:
    assert sample.expected is not None
    trace = source.trace(sample.feeds)
    if not trace.outputs:
        raise UserError(f"--source {source.name}: it returns no tensor")
    found = Comparison(source.name, "changed", sample.label)
    try:
        _settle(found, source, trace, sample.expected)
    except NoBaseline as reason:
        found.state, found.message = "inconclusive", f" The baseline stopped ({reason})."
    return found


def _settle(found: Comparison, source: Source, trace: Trace, expected: Expected) -> None:
    """Where the source only takes the other side of a tie, the file is given its values, and goes on."""
    tied: Tensors = {}
    for _ in range(_MOST_TIES):
        own = expected.tensors(list(expected.outputs), tied) if tied else expected.outputs
        partners = {
            name: _partner(array, trace, position) for position, (name, array) in enumerate(own.items())
        }
        gaps = expected.gaps(own, beside={name: array for name, (_, array) in partners.items()})
        found.outputs = found.outputs or gaps
        if agree(gaps):
            found.state = "ties" if tied else "same"
            if not all(each.telling for each in gaps.values()):
                found.state, found.message = "inconclusive", " The model makes too much of rounding to tell."
            return
        output = next(name for name, each in gaps.items() if not each.is_rounding)
        if (parting := first_parting(expected, tied, trace, output, partners[output][0])) is None:
            return
        if (values := _examine(found, source, parting, expected, tied)) is None:
            found.operation = trace.operations[parting.position].label
            return
        tied[parting.tensor] = values
    found.state, found.message = (
        "inconclusive",
        " The source takes the other side of too many ties to follow.",
    )


def _fitted(theirs: Array, ours: Array) -> Array:
    """The source's tensor in the layout and shape of the file's, if it has one that fits."""
    fitting = [
        each.reshape(ours.shape) for each in layouts(theirs) if same_but_for_ones(each.shape, ours.shape)
    ] or [theirs.reshape(ours.shape) if theirs.size == ours.size else theirs]
    return min(fitting, key=lambda each: gap(ours, each, FINE).error)


def _partner(ours: Array, trace: Trace, index: int) -> tuple[int, Array]:
    """The source's output that is nearest to one of the file's, as converters reorder them, and its place."""
    order = np.roll(np.arange(len(trace.outputs)), -index)
    fitted = [(trace.output_positions[own], _fitted(trace.outputs[own], ours)) for own in order]
    return min(fitted, key=lambda pair: gap(ours, pair[1], FINE).error)


def _examine(
    found: Comparison, source: Source, parting: Parting, expected: Expected, tied: Tensors
) -> Array | None:
    """Names the node in `found`, unless the source's values are right for it too. Then it returns those."""
    flow, name = expected.flow, parting.tensor
    tensors = expected.feeds | expected.tensors(flow.tensors_of([parting.step]), tied)
    theirs = _fitted(source.result(expected.feeds, parting.position), tensors[name])
    shown = flow.named_after(parting.step)
    problem = Problem(shown.name, shown.kind, name, name in flow.nodes, gap(tensors[name], theirs, FINE))
    if node := flow.nodes.get(name):
        seen, own = (judged(node, tensors | {name: x}, FULL_PRECISION, {}) for x in (theirs, tensors[name]))
        if seen and own and not seen.judgement.violation:
            if own.judgement.violation:
                problem.cause = _SECOND_READING
            elif (
                (seen.judgement.ties or own.judgement.ties)
                and name not in tied
                and theirs.shape == tensors[name].shape
            ):
                return theirs.astype(tensors[name].dtype)
        elif seen:
            with forgiving([], "the diagnosis"):
                failure = Failure(seen.trial, "", Outcome("ok", seen.output), seen.judgement)
                cause = Diagnoser(None).diagnose(failure).cause
                problem.cause = (
                    "" if cause == UNEXPLAINED else f"beside this node, the source {_as_a_predicate(cause)}"
                )
    found.node = problem
    return None


def _as_a_predicate(cause: str) -> str:
    return cause if cause.startswith("matches") else f"shows: {cause}"

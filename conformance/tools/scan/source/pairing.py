"""Finds where a file parts from its source, by pairing their tensors by value.

Names do not survive a conversion, and one op may become many. So both graphs are walked back from an output
that differs, as far as the tensors that the other graph has too. The change lies at that stretch's start.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from conformance.core.tensors import Array
from conformance.formats.nodes import Step
from conformance.tools.scan.source.running import Trace
from conformance.tools.scan.source.sketches import distance, layouts, sketch
from conformance.tools.scan.whole.expected import Expected
from conformance.tools.scan.whole.model import Tensors

Key = TypeVar("Key", bound=Hashable)

# Rounding has added up over many ops by the time that a deep tensor is compared.
_ONE_OP_TO_MANY = 4


class Parting(NamedTuple):
    step: Step
    tensor: str
    """The file's tensor that is nearest to the result of the source's operation."""
    position: int
    """That operation's place in the trace."""


def _distances(expected: Expected, replaced: Tensors, trace: Trace) -> dict[str, dict[int, float]]:
    """From each tensor of the file to each result of the source that has as many elements."""
    by_size = defaultdict(list)
    for position, operation in enumerate(trace.operations):
        by_size[operation.size].append(position)

    def to_results(array: Array) -> dict[int, float]:
        own = [sketch(each) for each in layouts(array)] if array.size in by_size else []
        return {
            position: min(distance(each, trace.sketches[position]) for each in own)
            for position in by_size.get(array.size, ())
        }

    found = {name: to_results(array) for name, array in expected.feeds.items()}
    for portion in expected.flow.portions():
        tensors = expected.tensors(expected.flow.tensors_of(portion), replaced)
        found |= {name: to_results(array) for name, array in tensors.items()}
    return found


def _stretch(start: Key, before: Callable[[Key], Iterable[Key]], paired: set[Key]) -> set[Key]:
    found, pending = {start}, list(before(start))
    while pending:
        if (key := pending.pop()) not in found and key not in paired:
            found.add(key)
            pending += before(key)
    return found


def first_parting(
    expected: Expected, replaced: Tensors, trace: Trace, output: str, position: int
) -> Parting | None:
    """`output` is the file's output that differs from the source's result at `position`."""
    flow = expected.flow
    if output not in flow.producers:
        return None
    distances = _distances(expected, replaced, trace)
    near = min(_ONE_OP_TO_MANY * expected.model.grain.one_op, distances[output].get(position, 1) / 4)
    pairs = [(name, own) for name, row in distances.items() for own, far in row.items() if far <= near]
    in_file = _stretch(output, lambda name: flow.reads(flow.producers[name]), {name for name, _ in pairs})
    in_source = _stretch(position, lambda own: trace.operations[own].reads, {own for _, own in pairs})
    names = [name for step in flow.steps for name in step.outputs if name in in_file]
    changed = min((own for own in in_source if trace.operations[own].label), default=position)
    if alike := [name for name in names if changed in distances.get(name, ())]:
        # Of a tensor and its copies, the first.
        name = min(alike, key=lambda name: round(distances[name][changed], 6))
    else:
        # The change altered a shape.
        name = next((name for name in names if name in flow.nodes), names[0])
    return Parting(flow.producers[name], name, changed)

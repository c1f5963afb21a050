"""How values flow through a model: which tensors a scan looks at, and in what portions."""

import math
from collections.abc import Collection, Iterator, Sequence

from conformance.formats.nodes import Node, Outline, Step, TensorType
from conformance.formats.request import is_whole

PORTION_ELEMENTS = 2**25
"""A run returns about this many elements at most, so a long model takes more runs and no more memory."""

# Kinds of step, in lower case and as any format spells them.
_READ_ONLY_SHAPES = ("shape", "size", "shapeof", "rank")
_RANDOM = ("random", "bernoulli", "multinomial")
# The position from which on the values of an op's inputs set the shape of its output.
_FIRST_SIZING_INPUT = {
    **dict.fromkeys(("nonzero", "nonmaxsuppression", "unique", "range", "constantofshape", "if", "loop"), 0),
    **dict.fromkeys(("compress", "reshape", "expand", "tile", "slice", "stridedslice", "topk", "resize"), 1),
}
_DEQUANTIZE, _QUANTIZE = "dequantizelinear", "quantizelinear"


def is_random(step: Step) -> bool:
    return step.kind.lower().startswith(_RANDOM)


class Flow:
    def __init__(self, outline: Outline, nodes: Sequence[Node]) -> None:
        self.outline = outline
        live = _live(outline)
        from_values = _varying(live, outline.inputs, ())
        self.steps = _varying(live, outline.inputs, _sized_by_values(live, outline.inputs))
        """Those that the outputs need, but for what a runtime can work out from constants and shapes."""
        self.producers = {name: step for step in self.steps for name in step.outputs}
        # A case holds what these were in one run.
        from_sizes = self.producers.keys() - {name for step in from_values for name in step.outputs}
        self.nodes = {
            node.outputs[0]: node
            for node in nodes
            if node.entry
            and node.outputs
            and node.outputs[0] in self.producers
            and from_sizes.isdisjoint(self.producers[node.outputs[0]].inputs)
        }
        """The nodes that the reference judges, by their output."""
        self.hidden = self._inside_quantized_ops()

    def type(self, name: str) -> TensorType:
        return self.outline.types.get(name, TensorType(""))

    def _inside_quantized_ops(self) -> set[str]:
        """A runtime makes one integer op of what lies between ONNX's DequantizeLinear and QuantizeLinear."""
        ends = {name for node in self.nodes.values() for name in (*node.inputs, *node.outputs)}
        ends.update(self.outline.outputs)
        hidden = set[str]()
        for step in self.steps:
            if step.kind.lower().endswith(_DEQUANTIZE) or hidden.intersection(step.inputs):
                hidden.update(name for name in step.outputs if not self.type(name).quantized)
                hidden -= ends.intersection(step.outputs)
        return hidden

    def writes(self, step: Step) -> list[str]:
        return [name for name in step.outputs if name not in self.hidden]

    def reads(self, step: Step) -> list[str]:
        """The nearest computed tensors before a step that are not hidden."""
        found: dict[str, None] = {}
        pending = list(step.inputs)
        while pending:
            name = pending.pop()
            if name in self.producers and name not in found:
                found[name] = None
                if name in self.hidden:
                    pending += self.producers[name].inputs
        return [name for name in found if name not in self.hidden]

    def named_after(self, step: Step) -> Step | Node:
        """What the user knows a step as: a QuantizeLinear stands for the op that it ends."""
        if node := self.nodes.get(step.outputs[0]):
            return node
        if step.kind.lower().endswith(_QUANTIZE) and step.inputs[0] in self.hidden:
            return self.producers[step.inputs[0]]
        return step

    def portions(self) -> Iterator[list[Step]]:
        """The steps in order, in groups whose tensors fit in memory together."""
        sizes: dict[str, int] = {}
        portion: list[Step] = []
        held = 0
        for step in self.steps:
            largest_input = max((sizes.get(name) or self._size(name) for name in step.inputs), default=0)
            sizes |= {name: self._size(name) or largest_input for name in step.outputs}
            if not self.writes(step):
                continue
            size = sum(sizes[name] for name in self.writes(step))
            if portion and held + size > PORTION_ELEMENTS:
                yield portion
                portion, held = [], 0
            portion.append(step)
            held += size
        if portion:
            yield portion

    def _size(self, name: str) -> int:
        shape = self.type(name).shape
        return math.prod(map(int, shape or ())) if is_whole(shape) else 0

    def tensors_of(self, steps: Sequence[Step]) -> list[str]:
        names = (name for step in steps for name in (*self.reads(step), *self.writes(step)))
        return list(dict.fromkeys(names))

    def cut(self, count: int) -> list[str]:
        """The tensors that the first `count` steps leave for the rest of the model."""
        later = {name for step in self.steps[count:] for name in self.reads(step)}
        later.update(self.outline.outputs)
        return [name for step in self.steps[:count] for name in self.writes(step) if name in later]


def _live(outline: Outline) -> list[Step]:
    """The steps that lead to an output, each with only the outputs that are read."""
    needed, live = set(outline.outputs), []
    for step in reversed(outline.steps):
        if outputs := [name for name in step.outputs if name in needed]:
            live.append(Step(step.name, step.kind, step.inputs, outputs, step.rounds_to_8_bits))
            needed.update(step.inputs)
    return live[::-1]


def _varying(steps: Sequence[Step], inputs: Sequence[str], unsteady: Collection[str]) -> list[Step]:
    """The steps that depend on the inputs' values, or on the shape of an `unsteady` tensor."""
    varying, found = set(inputs), []
    for step in steps:
        kind = step.kind.lower()
        reads_values = any(
            name in (unsteady if kind in _READ_ONLY_SHAPES else varying) for name in step.inputs
        )
        # A prior-box reads only shapes too, but is ours to judge.
        if reads_values or is_random(step) or kind.endswith(("priorbox", "priorboxclustered")):
            found.append(step)
            varying.update(step.outputs)
    return found


def _sized_by_values(steps: Sequence[Step], inputs: Sequence[str]) -> set[str]:
    """The tensors whose shapes may differ between two runs on inputs of the same shapes."""
    varying = {*inputs, *(name for step in _varying(steps, inputs, ()) for name in step.outputs)}
    found = set[str]()
    for step in steps:
        first = _FIRST_SIZING_INPUT.get(step.kind.lower().replace("_", ""), len(step.inputs))
        if varying.intersection(step.inputs[first:]) or found.intersection(step.inputs):
            found.update(step.outputs)
    return found

"""A Caffe net's flow of tensors. Layers overwrite blobs in place, so a tensor is named after its layer."""

from collections.abc import Mapping, Sequence

from conformance.formats.caffe.prototxt import Message
from conformance.formats.nodes import Node, Outline, Step, TensorType


def outline(layers: Sequence[Message], inputs: Mapping[str, list[int]], nodes: Sequence[Node]) -> Outline:
    """`layers` leaves out those that feed the net. Each of the `nodes` gets the names of its tensors."""
    found = Outline(
        list(inputs), types={name: TensorType("float32", [*shape]) for name, shape in inputs.items()}
    )
    latest = {name: name for name in inputs}
    by_name = {node.name: node for node in nodes}
    for layer in layers:
        name, tops = str(layer.one("name", "")), list(map(str, layer.every("top")))
        read = [latest.get(str(bottom), str(bottom)) for bottom in layer.every("bottom")]
        # This is how OpenCV names a layer's further outputs.
        written = [f"{name}.{position}" if position else name for position in range(len(tops))]
        latest |= zip(tops, written, strict=True)
        found.steps.append(Step(name, str(layer.one("type", "")), read, written))
        if (node := by_name.get(name)) and node.entry:
            node.inputs, node.outputs = read[: len(node.entry.get("inputs", ()))], written[:1]
    consumed = {name for step in found.steps for name in step.inputs}
    found.outputs = [name for step in found.steps for name in step.outputs[:1] if name not in consumed]
    return found

"""Builds the nodes that stand in for one node of a model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import NodeProto, defs, helper, numpy_helper

from conformance.api import Unsupported
from conformance.core.tensors import numpy_dtype
from conformance.tools.fix.sites import Site

_AXES_AS_INPUT_OPSET = 13
_RANGE_OPSET = 11


@dataclass(frozen=True)
class Rewrite:
    nodes: Sequence[NodeProto]
    """They read the site's inputs, and the last one writes its output."""
    description: str


class Builder:
    """Adds nodes of the model's own opset. Each method returns the name of the new tensor."""

    def __init__(self, site: Site) -> None:
        self.opset = site.opset
        self.nodes: list[NodeProto] = []
        self._output = site.node.output[0]

    def node(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        if not defs.has(op_type, self.opset):
            raise Unsupported(f"opset {self.opset} has no {op_type}")
        name = f"{self._output}/{op_type}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op_type, inputs, [name], **attributes))
        return name

    def like(self, original: NodeProto, *inputs: str) -> str:
        """A copy of a node, on other inputs."""
        name = self.node(original.op_type, *inputs)
        self.nodes[-1].attribute.extend(original.attribute)
        return name

    def constant(self, values: Any, dtype: str) -> str:
        return self.node("Constant", value=numpy_helper.from_array(np.array(values, numpy_dtype(dtype))))

    def cast(self, tensor: str, dtype: str) -> str:
        return self.node("Cast", tensor, to=helper.np_dtype_to_tensor_dtype(numpy_dtype(dtype)))

    def reshape(self, tensor: str, shape: Sequence[int]) -> str:
        return self.node("Reshape", tensor, self.constant(shape, "int64"))

    def sum(self, tensor: str, axis: int, keepdims: int) -> str:
        if self.opset < _AXES_AS_INPUT_OPSET:
            return self.node("ReduceSum", tensor, axes=[axis], keepdims=keepdims)
        return self.node("ReduceSum", tensor, self.constant([axis], "int64"), keepdims=keepdims)

    def counting(self, count: str) -> str:
        """0, 1, 2 and so on in int64, from a scalar `count` of that type."""
        if self.opset >= _RANGE_OPSET:
            return self.node("Range", self.constant(0, "int64"), count, self.constant(1, "int64"))
        one = numpy_helper.from_array(np.ones(1, np.float32))
        return self.node("NonZero", self.node("ConstantOfShape", self.reshape(count, [1]), value=one))

    def finished(self, result: str, description: str) -> Rewrite:
        if not self.nodes or self.nodes[-1].output[0] != result:
            self.node("Identity", result)
        self.nodes[-1].output[0] = self._output
        return Rewrite(self.nodes, description)


Recipe = Callable[[Builder], str]
"""Adds nodes and returns their result. It raises `Unsupported` where it does not apply."""


def rewrites(site: Site, recipes: dict[str, Recipe]) -> Iterator[Rewrite]:
    """The rewrite of each recipe that applies. The recipes' keys describe them."""
    for description, recipe in recipes.items():
        builder = Builder(site)
        try:
            result = recipe(builder)
        except Unsupported:
            continue
        yield builder.finished(result, description)

"""Eltwise as the binary ops of opset 15. The plugin fuses a chain of them, and an activation."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from conformance.api import Unsupported
from conformance.backends.openvino.model import ModelSource
from conformance.core.call import Call
from conformance.core.tensors import INTEGERS, Array
from conformance.formats.common import eager as _eager
from conformance.formats.common.one_type import require_one_type
from conformance.formats.openvino.operations import COMPARISONS, ON_BOOL, ON_FLOATS, ON_INTEGERS
from conformance.reference.eltwise.spec import EltwiseSpec

# `ops.divide` always sets m_pythondiv, which rounds integers down.
_TRUNCATING_DIVIDE = 'NodeFactory().create("Divide", [{}, {}], {{"m_pythondiv": False}})'
_ACTIVATIONS = {"relu": "ops.relu({})", "relu6": "ops.clamp({}, 0, 6)", "clamp": "ops.clamp({}, {}, {})"}


def calls(spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterator[Call]:
    require_one_type(spec, _eager.KEYS)
    _eager.require_broadcast(spec)
    model, shapes = ModelSource(), [x.shape for x in inputs]
    if spec["operation"] == "prelu":
        if np.broadcast_shapes(*shapes) != shapes[0]:
            raise Unsupported("PRelu broadcasts its slope only")
        # A slope of one axis would be lined up with the channels.
        shapes[1] = (1,) * (len(shapes[0]) - len(shapes[1])) + shapes[1]
    operands = [model.case_input(spec, position, x, shapes[position]) for position, x in enumerate(inputs)]
    if _eager.weights(spec):
        raise Unsupported("has no weighted sum")
    if spec["nan"] == "ignore":
        raise Unsupported("has no choice of NaN rule")
    if spec["overflow"] == "saturate" and not _saturates(spec):
        raise Unsupported("saturates only the 8-bit arithmetic that it does not fold into a constant")
    route, binary = _binary(spec["operation"], spec["dtype"])
    node = reduce(binary.format, operands)
    if "activation" in spec:
        node = _ACTIVATIONS[spec["activation"]].format(node, *spec.get("clamp", ()))
    dtype = "bool" if spec["operation"] in COMPARISONS else spec["dtype"]
    yield model.call(route, node, dtype, composed=len(operands) > 2 or "activation" in spec)


def _saturates(spec: EltwiseSpec) -> bool:
    """The ops have no overflow rule. Their 8-bit kernels saturate; shifts and constant folding wrap."""
    folded = all("constant" in tensor for tensor in spec["inputs"])
    return spec["dtype"] in ("int8", "uint8") and spec["operation"] != "shift_left" and not folded


def _binary(operation: str, dtype: str) -> tuple[str, str]:
    """Returns the route, and source with `{}` for each operand."""
    if dtype in INTEGERS and operation == "div":
        return "divide", _TRUNCATING_DIVIDE
    if dtype == "bool":
        names = ON_BOOL
    elif dtype in INTEGERS:
        names = ON_INTEGERS
    else:
        names = ON_FLOATS
    if operation not in names:
        raise Unsupported(f"has no {operation} of {dtype}")
    return names[operation], f"ops.{names[operation]}({{}}, {{}})"

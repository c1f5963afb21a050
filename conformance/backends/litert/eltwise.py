"""Eltwise by LiteRT's binary ops and ADD_N."""

from collections.abc import Iterator, Sequence

import numpy as np

from conformance.api import Spec, Unsupported
from conformance.backends.litert.node import RESOLVERS, Node, declared, tensor
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.common.eager import KEYS, require_broadcast, weights
from conformance.formats.common.one_type import require_one_type
from conformance.formats.tflite.eltwise import ADD_N, OPS, Op


def calls(spec: Spec, inputs: Sequence[Array]) -> Iterator[Call]:
    require_one_type(spec, KEYS)
    require_broadcast(spec)
    operation, tensors = spec["operation"], spec["inputs"]
    if weights(spec) or spec["overflow"] == "saturate" or spec["nan"] == "ignore":
        raise Unsupported("has no op that weights its inputs, saturates plain integers or ignores NaN")
    if operation not in OPS:
        raise Unsupported(f"has no {operation}")
    if len(tensors) == 2:
        node = _node(OPS[operation], spec, inputs)
        yield from map(node.call, RESOLVERS)
    elif operation == "sum" and all(array.shape == inputs[0].shape for array in inputs):
        yield _node(ADD_N, spec, inputs).call("builtin")
    else:
        raise Unsupported("only a sum of one shape takes more than two inputs")


def _node(op: Op, spec: Spec, inputs: Sequence[Array]) -> Node:
    dtype, quants = spec["dtype"], [described.get("quant") for described in spec["inputs"]]
    if "q" * bool(quants[0]) + dtype not in op.types.split():
        raise Unsupported(f"{op.name} does not take {'quantized ' * bool(quants[0])}{dtype}")
    if op.name in ("MINIMUM", "MAXIMUM") and any(quant != spec.get("output_quant") for quant in quants):
        raise Unsupported(f"{op.name} has one quantization for its inputs and output")
    shape = np.broadcast_shapes(*(array.shape for array in inputs))
    if op.name == "PRELU" and shape != inputs[0].shape:
        raise Unsupported("PRELU broadcasts its slopes only")
    described, fed, data = [], {}, {}
    for position, (array, quant) in enumerate(zip(inputs, quants, strict=True)):
        if "constant" in spec["inputs"][position]:
            data[f"constant{position}"] = array.tobytes()
            described.append(tensor(dtype, array.shape, quant, f"constant{position}"))
        else:
            fed[position] = f"x{position}"
            described.append(tensor(dtype, declared(spec, array.shape), quant))
    compares = "EQUAL" in op.name or op.name in ("LESS", "GREATER")
    output = tensor("bool" if compares else dtype, declared(spec, shape), spec.get("output_quant"))
    return Node(op.name, described, output, _options(op, spec), fed, data=data)


def _options(op: Op, spec: Spec) -> str:
    arguments = []
    # Left on, this flag picks an older kernel for scales that are powers of two, which refuses most of them.
    if op.name in ("ADD", "SUB") and spec["dtype"] == "int16" and "output_quant" in spec:
        arguments.append("potScaleInt16=False")
    if "activation" not in spec:
        return f"{op.options}({', '.join(arguments)})" if op.options else ""
    name = "RELU_N1_TO_1" if spec.get("clamp") == [-1, 1] else spec["activation"].upper()
    if not op.options or name == "CLAMP":
        raise Unsupported(
            "ADD, SUB, MUL and DIV fuse relu, relu6 or a clamp to [-1, 1], and nothing else does"
        )
    arguments.append(f"fusedActivationFunction=schema.ActivationFunctionType.{name}")
    return f"{op.options}({', '.join(arguments)})"

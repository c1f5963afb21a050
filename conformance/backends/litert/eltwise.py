"""Eltwise by LiteRT's binary ops and ADD_N."""

from collections.abc import Iterator, Sequence

import numpy as np

from conformance.api import Unsupported
from conformance.backends.litert.model import OneNodeModel, declared_shape, tensor
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.common.eager import KEYS, require_broadcast, weights
from conformance.formats.common.one_type import require_one_type
from conformance.formats.tflite.eltwise import ACTIVATIONS, ADD_N, BINARY, KEEP_CODES, Operator
from conformance.ops.eltwise.case import PREDICATES
from conformance.reference.eltwise.spec import EltwiseSpec


def calls(spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterator[Call]:
    model = one_node(spec, inputs)
    yield model.by_default()
    if len(inputs) == 2 and _xnnpack_may_take(spec):
        yield model.without_xnnpack()


def one_node(spec: EltwiseSpec, inputs: Sequence[Array]) -> OneNodeModel:
    require_one_type(spec, KEYS)
    require_broadcast(spec)
    operation = spec["operation"]
    if weights(spec) or spec["overflow"] == "saturate" or spec["nan"] == "ignore":
        raise Unsupported("has no op that weights its inputs, saturates plain integers or ignores NaN")
    if operation not in BINARY:
        raise Unsupported(f"has no {operation}")
    if len(inputs) == 2:
        return _model(BINARY[operation], spec, inputs)
    if operation == "sum" and all(array.shape == inputs[0].shape for array in inputs):
        return _model(ADD_N, spec, inputs)
    raise Unsupported("only a sum of one shape takes more than two inputs")


def _xnnpack_may_take(spec: EltwiseSpec) -> bool:
    """Where it does not, the default path runs the built-in kernel already."""
    if "quant" in spec["inputs"][0]:
        return spec["dtype"] != "int16" and spec["operation"] in ("sum", "sub", "prod")
    arithmetic = ("sum", "sub", "prod", "div", "min", "max", "squared_diff")
    return spec["dtype"] in ("float32", "float16") and spec["operation"] in arithmetic


def _model(operator: Operator, spec: EltwiseSpec, inputs: Sequence[Array]) -> OneNodeModel:
    _require_types(operator, spec)
    dtype, shape = spec["dtype"], np.broadcast_shapes(*(array.shape for array in inputs))
    if operator.name == "PRELU" and shape != inputs[0].shape:
        raise Unsupported("PRELU broadcasts its slopes only")
    tensors, fed, data = [], {}, {}
    for position, (array, described) in enumerate(zip(inputs, spec["inputs"], strict=True)):
        if "constant" in described:
            data[f"constant{position}"] = array.tobytes()
            tensors.append(tensor(dtype, array.shape, described.get("quant"), f"constant{position}"))
        else:
            fed[position] = f"x{position}"
            tensors.append(tensor(dtype, declared_shape(spec, array.shape), described.get("quant")))
    output_dtype = "bool" if spec["operation"] in PREDICATES else dtype
    output = tensor(output_dtype, declared_shape(spec, shape), spec.get("output_quant"))
    return OneNodeModel(operator.name, tensors, output, _options(operator, spec), fed, data=data)


def _require_types(operator: Operator, spec: EltwiseSpec) -> None:
    dtype, quants = spec["dtype"], [described.get("quant") for described in spec["inputs"]]
    if quants[0] and dtype not in operator.quantized_types:
        raise Unsupported(f"{operator.name} does not take quantized {dtype}")
    if not quants[0] and dtype not in operator.types:
        raise Unsupported(f"{operator.name} does not take {dtype}")
    if spec["operation"] in KEEP_CODES and any(quant != spec.get("output_quant") for quant in quants):
        raise Unsupported(f"{operator.name} has one quantization for its inputs and output")


def _options(operator: Operator, spec: EltwiseSpec) -> str:
    arguments = []
    # Left on, this flag picks an older kernel for scales that are powers of two, which refuses most of them.
    if operator.name in ("ADD", "SUB") and spec["dtype"] == "int16" and "output_quant" in spec:
        arguments.append("potScaleInt16=False")
    if "activation" in spec:
        name = _fused_activation(operator, spec)
        arguments.append(f"fusedActivationFunction=schema.ActivationFunctionType.{name}")
    return f"{operator.options}({', '.join(arguments)})" if operator.options else ""


def _fused_activation(operator: Operator, spec: EltwiseSpec) -> str:
    wanted = {key: value for key, value in spec.items() if key in ("activation", "clamp")}
    for name, keys in ACTIVATIONS.items():
        if operator.options and keys == wanted:
            return name
    raise Unsupported("ADD, SUB, MUL and DIV fuse relu, relu6 or a clamp to [-1, 1], and nothing else does")

"""Eltwise as ONNX's arithmetic, comparison, logical and bitwise operators."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from conformance.api import Spec, Unsupported
from conformance.core.tensors import FLOATS, INTEGERS, Array
from conformance.formats.common.eager import KEYS, require_broadcast, weights
from conformance.formats.common.keys import require_known
from conformance.formats.onnx.writing.graph import Graph, Model, Value

BINARY = {
    "sum": "Add",
    "sub": "Sub",
    "prod": "Mul",
    "div": "Div",
    "pow": "Pow",
    "mod": "Mod",
    "fmod": "Mod",
    "prelu": "PRelu",
    "bitwise_and": "BitwiseAnd",
    "bitwise_or": "BitwiseOr",
    "bitwise_xor": "BitwiseXor",
    "shift_left": "BitShift",
    "shift_right": "BitShift",
}
ATTRIBUTES: dict[str, dict[str, Any]] = {
    "fmod": {"fmod": 1},
    "shift_left": {"direction": "LEFT"},
    "shift_right": {"direction": "RIGHT"},
}
VARIADIC = {"sum": "Sum", "min": "Min", "max": "Max", "mean": "Mean"}
COMPARISONS = {
    "equal": "Equal",
    "less": "Less",
    "less_equal": "LessOrEqual",
    "greater": "Greater",
    "greater_equal": "GreaterOrEqual",
}
LOGICAL = {"logical_and": "And", "logical_or": "Or", "logical_xor": "Xor"}
ON_BOOL = {"min": "And", "max": "Or", "bitwise_and": "And", "bitwise_or": "Or", "bitwise_xor": "Xor"}
COMPOSED = "composed"
# Earlier versions of Mod take floats only with fmod=1.
FLOAT_MOD_OPSET = 28


class _Route(NamedTuple):
    op: str
    variadic: bool = False


def models(spec: Spec, inputs: Sequence[Array], open_lengths: bool) -> list[Model]:
    require_known(spec, KEYS)
    require_broadcast(spec)
    if spec["overflow"] == "saturate":
        raise Unsupported("ONNX has no saturating integer arithmetic")
    if spec["nan"] == "ignore":
        raise Unsupported("ONNX Min and Max have no form that ignores NaN")
    shape = np.broadcast_shapes(*(x.shape for x in inputs))
    if spec["operation"] == "prelu" and shape != inputs[0].shape:
        raise Unsupported("ONNX PRelu broadcasts its slope only")
    stated = []
    for route in _routes(spec):
        graph = Graph()
        operands = graph.operands(spec, inputs)
        if "quant" not in spec["inputs"][0]:
            operands = [graph.cast(x, spec["dtype"]) for x in operands]
        y = _converted(graph, spec, activated(graph, spec, _operation(graph, spec, route, operands)))
        chained = len(inputs) > 2 and not route.variadic
        stated.append(graph.model(route.op, y, shape, composed=chained or route.op == COMPOSED))
    return stated


def _routes(spec: Spec) -> Iterator[_Route]:
    operation = spec["operation"]
    real = spec["dtype"] in FLOATS or "quant" in spec["inputs"][0]
    if spec["dtype"] == "bool" and operation in ON_BOOL:
        yield _Route(ON_BOOL[operation])
    elif weights(spec) or operation not in BINARY | VARIADIC | COMPARISONS | LOGICAL:
        if not real and operation != "not_equal":
            raise Unsupported(f"ONNX has no {'weighted ' * bool(weights(spec))}{operation} of integers")
        yield _Route(COMPOSED)
    else:
        if op := (BINARY | COMPARISONS | LOGICAL).get(operation):
            yield _Route(op)
        if operation in VARIADIC and (real or not op):
            yield _Route(VARIADIC[operation], True)


def _operation(graph: Graph, spec: Spec, route: _Route, operands: list[Value]) -> Value:
    operation = spec["operation"]
    if route.op == COMPOSED:
        return _composition(graph, spec, operands)
    if route.variadic:
        return graph.node(route.op, *operands)
    if operation in LOGICAL:
        operands = [graph.cast(x, "bool") for x in operands]
    if operation == "mod" and spec["dtype"] in FLOATS:
        graph.require(FLOAT_MOD_OPSET)
    gives = "bool" if operation in COMPARISONS else None
    return reduce(partial(graph.node, route.op, gives=gives, **ATTRIBUTES.get(operation, {})), operands)


def _composition(graph: Graph, spec: Spec, operands: list[Value]) -> Value:
    match spec["operation"]:
        case "sum":
            pairs = zip(operands, spec["coeff"], strict=True)
            terms = [graph.node("Mul", x, graph.constant(weight, x.dtype)) for x, weight in pairs]
            return graph.node("Sum", *terms)
        case "not_equal":
            return graph.node("Not", graph.node("Equal", *operands, gives="bool"))
        case "abs_diff":
            return graph.node("Abs", graph.node("Sub", *operands))
        case "squared_diff":
            difference = graph.node("Sub", *operands)
            return graph.node("Mul", difference, difference)
        case "floor_div":
            return graph.node("Floor", graph.node("Div", *operands))
        case "round_div":
            return graph.node("Round", graph.node("Div", *operands))
    raise Unsupported(f"ONNX has no {spec['operation']}")


def activated(graph: Graph, spec: Spec, y: Value) -> Value:
    if spec.get("activation") == "relu":
        y = y if y.dtype.startswith("uint") else graph.node("Relu", y)
    elif "activation" in spec:
        bounds = spec.get("clamp", [0, 6])
        if y.dtype in INTEGERS:
            limits = np.iinfo(y.dtype)
            if not all(limits.min <= bound <= limits.max for bound in bounds):
                raise Unsupported("the bounds of ONNX Clip have the type of its input")
        y = graph.node("Clip", y, *(graph.constant(bound, y.dtype) for bound in bounds))
    return y


def _converted(graph: Graph, spec: Spec, y: Value) -> Value:
    result = spec.get("output_dtype", y.dtype)
    if "output_quant" in spec:
        return graph.quantized(y, spec["output_quant"], spec.get("output_dtype") or spec["dtype"])
    if y.dtype in FLOATS and result in INTEGERS:
        raise Unsupported("ONNX Cast does not round to nearest")
    return graph.cast(y, result)

"""ONNX's eltwise operators, by the operation that each computes. The reader and the writer share them."""

from collections.abc import Mapping
from typing import NamedTuple


class Operator(NamedTuple):
    op_type: str
    attributes: Mapping[str, int | str] = {}
    """These tell apart the operations that share an `op_type`."""


BINARY = {
    "sum": Operator("Add"),
    "sub": Operator("Sub"),
    "prod": Operator("Mul"),
    "div": Operator("Div"),
    "pow": Operator("Pow"),
    "mod": Operator("Mod"),
    "fmod": Operator("Mod", {"fmod": 1}),
    "prelu": Operator("PRelu"),
    "equal": Operator("Equal"),
    "less": Operator("Less"),
    "less_equal": Operator("LessOrEqual"),
    "greater": Operator("Greater"),
    "greater_equal": Operator("GreaterOrEqual"),
    "logical_and": Operator("And"),
    "logical_or": Operator("Or"),
    "logical_xor": Operator("Xor"),
    "bitwise_and": Operator("BitwiseAnd"),
    "bitwise_or": Operator("BitwiseOr"),
    "bitwise_xor": Operator("BitwiseXor"),
    "shift_left": Operator("BitShift", {"direction": "LEFT"}),
    "shift_right": Operator("BitShift", {"direction": "RIGHT"}),
}
VARIADIC = {"sum": Operator("Sum"), "min": Operator("Min"), "max": Operator("Max"), "mean": Operator("Mean")}
"""These take any number of inputs."""

_ROWS = [*BINARY.items(), *VARIADIC.items()]
OPERATIONS = {operator.op_type: operation for operation, operator in reversed(_ROWS)}
"""The operation of each `op_type`, before a node's attributes are read: that of its first row."""


def operation_of(op_type: str, attributes: Mapping[str, object]) -> str:
    """The operation that a node computes. Its string attributes must be decoded."""
    for operation, operator in BINARY.items():
        chosen_by_attributes = operator.attributes and operator.attributes.items() <= attributes.items()
        if operator.op_type == op_type and chosen_by_attributes:
            return operation
    return OPERATIONS[op_type]

"""TFLite's eltwise operators, by the operation that each computes. The reader and the writer share them."""

from typing import NamedTuple

from conformance.formats.nodes import Entry


class Operator(NamedTuple):
    name: str
    types: tuple[str, ...]
    quantized_types: tuple[str, ...] = ()
    options: str = ""
    """The class of its options in the schema. An operator that has options can fuse an activation."""


_ARITHMETIC = ("float32", "float16", "int32", "int64")
_MIN_MAX = (*_ARITHMETIC, "bfloat16", "uint8", "int8", "int16")
_BITWISE = ("int8", "uint8", "int16", "uint16", "int32", "uint32")
_8_BITS = ("uint8", "int8")
_8_AND_16_BITS = (*_8_BITS, "int16")

BINARY = {
    "sum": Operator("ADD", (*_ARITHMETIC, "int16"), _8_AND_16_BITS, "AddOptionsT"),
    "sub": Operator("SUB", _ARITHMETIC, _8_AND_16_BITS, "SubOptionsT"),
    "prod": Operator("MUL", (*_ARITHMETIC, "int16", "uint32"), _8_AND_16_BITS, "MulOptionsT"),
    "div": Operator("DIV", ("float32", "float16", "int32"), _8_AND_16_BITS, "DivOptionsT"),
    "min": Operator("MINIMUM", _MIN_MAX, _8_AND_16_BITS),
    "max": Operator("MAXIMUM", _MIN_MAX, _8_AND_16_BITS),
    "pow": Operator("POW", ("float32", "int32")),
    "mod": Operator("FLOOR_MOD", ("float32", "int8", "int16", "int32", "int64")),
    "floor_div": Operator("FLOOR_DIV", ("float32", "int8", "int16", "int32")),
    "squared_diff": Operator("SQUARED_DIFFERENCE", ("float32", "float16", "int32"), ("int8",)),
    "prelu": Operator("PRELU", ("float32",), _8_BITS),
    "equal": Operator("EQUAL", (*_ARITHMETIC, "int16", "bool"), _8_BITS),
    "not_equal": Operator("NOT_EQUAL", (*_ARITHMETIC, "bool"), _8_BITS),
    "less": Operator("LESS", (*_ARITHMETIC, "int16"), _8_BITS),
    "less_equal": Operator("LESS_EQUAL", _ARITHMETIC, _8_BITS),
    "greater": Operator("GREATER", _ARITHMETIC, _8_BITS),
    "greater_equal": Operator("GREATER_EQUAL", (*_ARITHMETIC, "int16"), _8_BITS),
    "logical_and": Operator("LOGICAL_AND", ("bool",)),
    "logical_or": Operator("LOGICAL_OR", ("bool",)),
    "bitwise_xor": Operator("BITWISE_XOR", _BITWISE),
    "shift_right": Operator("RIGHT_SHIFT", _BITWISE),
}
ADD_N = Operator("ADD_N", ("float32", "int32"))

OPERATIONS = {operator.name: operation for operation, operator in BINARY.items()} | {
    ADD_N.name: "sum",
    # These are read, and never written.
    "STABLEHLO_ADD": "sum",
    "STABLEHLO_SUBTRACT": "sub",
    "STABLEHLO_MULTIPLY": "prod",
    "STABLEHLO_DIVIDE": "div",
    "STABLEHLO_MINIMUM": "min",
    "STABLEHLO_MAXIMUM": "max",
    "STABLEHLO_POWER": "pow",
    "STABLEHLO_REMAINDER": "fmod",
    "STABLEHLO_AND": "bitwise_and",
    "STABLEHLO_OR": "bitwise_or",
    "STABLEHLO_SHIFT_LEFT": "shift_left",
}
"""The operation of each operator, by its name."""

KEEP_CODES = ("min", "max")
"""These operations copy the code that they choose, so their inputs and output need one quantization."""

ACTIVATIONS: dict[str, Entry] = {
    # The name of a fused activation, and the keys of a case that state it.
    "NONE": {},
    "RELU": {"activation": "relu"},
    "RELU6": {"activation": "relu6"},
    "RELU_N1_TO_1": {"activation": "clamp", "clamp": [-1, 1]},
}

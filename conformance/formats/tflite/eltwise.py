"""TFLite's eltwise ops, by the operation that each computes."""

from typing import NamedTuple


class Op(NamedTuple):
    name: str
    types: str
    """A q in front stands for quantized."""
    options: str = ""
    """The ops that have any fuse an activation."""


_QUANTIZED = "quint8 qint8 qint16"
_ORDERED = "float32 float16 int32 int64 quint8 qint8"
_EXTREME = f"float32 float16 bfloat16 uint8 int8 int16 int32 int64 {_QUANTIZED}"
OPS = {
    "sum": Op("ADD", f"float32 float16 int16 int32 int64 {_QUANTIZED}", "AddOptionsT"),
    "sub": Op("SUB", f"float32 float16 int32 int64 {_QUANTIZED}", "SubOptionsT"),
    "prod": Op("MUL", f"float32 float16 int16 int32 int64 uint32 {_QUANTIZED}", "MulOptionsT"),
    "div": Op("DIV", f"float32 float16 int32 {_QUANTIZED}", "DivOptionsT"),
    "min": Op("MINIMUM", _EXTREME),
    "max": Op("MAXIMUM", _EXTREME),
    "pow": Op("POW", "float32 int32"),
    "mod": Op("FLOOR_MOD", "float32 int8 int16 int32 int64"),
    "floor_div": Op("FLOOR_DIV", "float32 int8 int16 int32"),
    "squared_diff": Op("SQUARED_DIFFERENCE", "float32 float16 int32 qint8"),
    "prelu": Op("PRELU", "float32 quint8 qint8"),
    "equal": Op("EQUAL", f"{_ORDERED} int16 bool"),
    "not_equal": Op("NOT_EQUAL", f"{_ORDERED} bool"),
    "less": Op("LESS", f"{_ORDERED} int16"),
    "less_equal": Op("LESS_EQUAL", _ORDERED),
    "greater": Op("GREATER", _ORDERED),
    "greater_equal": Op("GREATER_EQUAL", f"{_ORDERED} int16"),
    "logical_and": Op("LOGICAL_AND", "bool"),
    "logical_or": Op("LOGICAL_OR", "bool"),
    "bitwise_xor": Op("BITWISE_XOR", "int8 uint8 int16 uint16 int32 uint32"),
    "shift_right": Op("RIGHT_SHIFT", "int8 uint8 int16 uint16 int32 uint32"),
}
ADD_N = Op("ADD_N", "float32 int32")

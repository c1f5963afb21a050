"""The element types, as the host and the kernels each name them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


@dataclass(frozen=True)
class Element:
    name: str
    c_type: str
    """The OpenCL C type that holds its bits."""
    host: np.dtype[Any]
    """The NumPy type that holds its bits."""

    @property
    def size(self) -> int:
        return self.host.itemsize

    @property
    def floating(self) -> bool:
        return "float" in self.name

    @property
    def limits(self) -> tuple[int, int]:
        limits = np.iinfo(self.host)
        return int(limits.min), int(limits.max)

    def nearest(self, value: float) -> float:
        """`value` as a float type holds it."""
        if self.name == "bfloat16":
            fraction, exponent = math.frexp(value)
            return round(fraction * 2**8) * 2.0 ** (exponent - 8)
        with np.errstate(over="ignore"):
            return float(self.host.type(value)) if self.floating else value

    @property
    def code(self) -> int:
        return list(ELEMENTS).index(self.name)


# In the order of the codes in vectors.cl.
ELEMENTS = {
    name: Element(name, c_type, np.dtype(host or name))
    for name, c_type, host in [
        ("float64", "double", None),
        ("float32", "float", None),
        ("float16", "ushort", None),
        ("bfloat16", "ushort", "uint16"),
        ("int8", "char", None),
        ("int16", "short", None),
        ("int32", "int", None),
        ("int64", "long", None),
        ("uint8", "uchar", None),
        ("uint16", "ushort", None),
        ("uint32", "uint", None),
        ("uint64", "ulong", None),
        ("bool", "uchar", "bool"),
    ]
}
FLOAT64, FLOAT32, UINT8, UINT32, BOOL = (
    ELEMENTS[name] for name in ("float64", "float32", "uint8", "uint32", "bool")
)

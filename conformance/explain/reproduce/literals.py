"""Arrays, bytes and text as Python source that means exactly them."""

import base64
import math
import textwrap
import zlib

import numpy as np

from conformance.core.tensors import Array
from conformance.ops.common.moves import LISTED_ELEMENTS, shortest

_WIDTH = 100


def number(value: object) -> str:
    """The shortest text that gives the same value back in its own type."""
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        return {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"}[str(float(value))]
    return str(value)


def array_source(array: Array) -> str:
    dtype = "ml_dtypes.bfloat16" if array.dtype.name == "bfloat16" else f"np.{array.dtype.name}"
    dtype = dtype.replace("np.bool", "bool")
    if array.size > LISTED_ELEMENTS:
        return f"np.frombuffer({bytes_source(array.tobytes())}, {dtype}).reshape({array.shape}).copy()"
    values = ", ".join(map(number, shortest(array)))
    if len(values) > _WIDTH - 50:
        values = f"\n{textwrap.indent(textwrap.fill(values, _WIDTH, break_on_hyphens=False), '    ')}\n"
    return f"np.array([{values}], {dtype})" + f".reshape({array.shape})" * (array.ndim != 1)


def bytes_source(blob: bytes) -> str:
    text = base64.b64encode(zlib.compress(blob)).decode()
    lines = "".join(f'    "{text[start : start + _WIDTH]}"\n' for start in range(0, len(text), _WIDTH))
    return f"zlib.decompress(base64.b64decode(\n{lines}))"


def comment(text: str) -> str:
    """Any text as comments. Python reads an encoding from a script's first two lines: keep them out."""
    safe = "".join(
        char if char.isascii() and char.isprintable() else ascii(char)[1:-1]
        for char in " ".join(text.split())
    )
    return "\n".join(f"# {line}" for line in textwrap.wrap(safe[:1500], _WIDTH, break_on_hyphens=False))

"""Arrays, bytes and text as Python source that means exactly them."""

import base64
import math
import textwrap
import zlib

import numpy as np

from conformance.core.tensors import Array
from conformance.ops.common.moves import LISTED_ELEMENTS, shortest

_WIDTH = 100
_LONGEST_COMMENT = 1500
# NumPy 1 has no `np.bool`.
_NOT_IN_NUMPY = {"bfloat16": "ml_dtypes.bfloat16", "bool": "bool"}


def number(value: object) -> str:
    """The shortest text that gives the same value back in its own type."""
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        return {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"}[str(float(value))]
    return str(value)


def array_source(array: Array) -> str:
    dtype = _NOT_IN_NUMPY.get(array.dtype.name, f"np.{array.dtype.name}")
    if array.size > LISTED_ELEMENTS:
        return f"np.frombuffer({bytes_source(array.tobytes())}, {dtype}).reshape({array.shape}).copy()"
    values = ", ".join(map(number, shortest(array)))
    if len(values) > _WIDTH - 50:
        values = f"\n{textwrap.indent(textwrap.fill(values, _WIDTH, break_on_hyphens=False), '    ')}\n"
    flat = f"np.array([{values}], {dtype})"
    return flat if array.ndim == 1 else f"{flat}.reshape({array.shape})"


def bytes_source(blob: bytes) -> str:
    text = base64.b64encode(zlib.compress(blob)).decode()
    lines = "".join(f'    "{text[start : start + _WIDTH]}"\n' for start in range(0, len(text), _WIDTH))
    return f"zlib.decompress(base64.b64decode(\n{lines}))"


def comment(text: str) -> str:
    """Writes any text as comments. Keep them off a script's first two lines, which may name an encoding."""
    safe = "".join(
        char if char.isascii() and char.isprintable() else ascii(char)[1:-1]
        for char in " ".join(text.split())
    )
    lines = textwrap.wrap(safe[:_LONGEST_COMMENT], _WIDTH, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)

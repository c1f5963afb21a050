"""Element types by name. Workers import this under other interpreters, so it needs only NumPy."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np


@cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    """ml_dtypes takes longer to import than the rest of the suite, so only bfloat16 loads it."""
    return np.dtype(import_module("ml_dtypes").bfloat16 if name == "bfloat16" else name)

"""A user's resize function as a backend. Runs in a worker, so it needs only NumPy."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from itertools import product
from typing import Any

import numpy as np

from conformance.api import CaseView
from conformance.backends._plugin.loading import load_object
from conformance.core.tensors import Array

CALLS = ("f(x, (h, w))", "f(x, (w, h))", "f(x, h, w)", "f(x, w, h)", "f(x)")
FORMS = {
    "hwc": "a [height, width, 3] array",
    "hw": "a [height, width] array",
    "nchw": "a [1, 3, height, width] array",
    "nhwc": "a [1, height, width, 3] array",
    "chw": "a [3, height, width] array",
    "torch": "a [1, 3, height, width] torch tensor",
    "pil": "a Pillow image",
}
DTYPES = ("float32", "uint8")
_TRIED_SHAPE, _TRIED_SIZE = (1, 3, 11, 14), (7, 9)


def _axes(form: str, dtype: str) -> str:
    """Pillow has no colour image of floats."""
    return {"torch": "nchw", "pil": "hwc" if dtype == "uint8" else "hw"}.get(form, form)


def _given(image: Array, form: str) -> Any:
    array = np.einsum(f"nchw->{_axes(form, image.dtype.name)}", image[:, : _channels(form, image.dtype.name)])
    array = array.copy()
    if form == "torch":
        return import_module("torch").from_numpy(array)
    return import_module("PIL.Image").fromarray(array) if form == "pil" else array


def _channels(form: str, dtype: str) -> int:
    return 3 if "c" in _axes(form, dtype) else 1


def _first_plane(result: Any, form: str, dtype: str) -> Array:
    axes = _axes(form, dtype)
    array = np.asarray(result.detach().cpu() if hasattr(result, "detach") else result)
    lengths = dict(zip(axes, array.shape, strict=False))
    if array.ndim != len(axes) or (lengths.get("n", 1), lengths.get("c", 3)) != (1, 3):
        raise ValueError(f"it returned {type(result).__name__} of shape {list(array.shape)}")
    return np.asarray(array[tuple(slice(None) if axis in "hw" else 0 for axis in axes)][None, None])


class Caller:
    """Takes one plane and gives one; a function that wants three channels gets it three times."""

    def __init__(self, function: str, call: str | None, form: str | None, dtype: str | None) -> None:
        self.name = function
        self.function: Callable[..., Any] = load_object(function)
        problems = []
        ways = product([dtype] if dtype else DTYPES, [form] if form else FORMS, [call] if call else CALLS)
        for self.dtype, self.form, self.call in ways:
            try:
                size = self._resize(np.ones(_TRIED_SHAPE, self.dtype), _TRIED_SIZE).shape[2:]
                if size == _TRIED_SIZE or {"h", "w"}.isdisjoint(compile(self.call, "", "eval").co_names):
                    return
                raise ValueError(f"asked for height and width {_TRIED_SIZE}, it gave {size}")
            except Exception as error:
                problems.append(f"{self.device} gave {type(error).__name__}: {str(error).strip()[:300]}")
        raise TypeError(f"found no way to call it; say how with --call and --takes. {problems[0]}")

    @property
    def device(self) -> str:
        """How it is called. The type comes last, for the host to read."""
        return f"{self.call}, where x is {FORMS[self.form]} of {self.dtype}"

    def _resize(self, image: Array, size: tuple[int, int]) -> Array:
        names = {"f": self.function, "x": _given(image, self.form), "h": size[0], "w": size[1], "np": np}
        return _first_plane(eval(self.call, names), self.form, self.dtype)

    def run(self, case: CaseView, inputs: list[Array]) -> Array:
        height, width = case.to_dict()["size"]
        return self._resize(inputs[0].repeat(3, axis=1), (height, width))

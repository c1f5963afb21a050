"""A case as ONNX models. Importing this does not import `onnx`; the first model does."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from conformance.api import Spec, Unsupported
from conformance.core.tensors import Array

if TYPE_CHECKING:
    from conformance.formats.onnx.writing.graph import Model

_OPS = ("resize", "eltwise", "prior_box")


def models(spec: Spec, inputs: Sequence[Array], open_lengths: bool = True) -> list[Model]:
    """Each way that ONNX states the case, the newest or plainest first. Raises `Unsupported` if none.

    `inputs` are in the case's layout. `open_lengths` lets a `before` sequence feed its output lengths.
    """
    if spec["op"] not in _OPS:
        raise Unsupported(f"ONNX has no {spec['op']}")
    stated: list[Model] = import_module(f"{__name__}.{spec['op']}").models(spec, inputs, open_lengths)
    return stated

"""A case as ONNX models. Importing this does not import `onnx`; the first model does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from conformance.api import Spec, Unsupported
from conformance.core.tensors import Array

if TYPE_CHECKING:
    from conformance.formats.onnx.writing.graph import Model


def models(spec: Spec, inputs: Sequence[Array], open_lengths: bool = True) -> list[Model]:
    """Each way that ONNX states the case, the newest or plainest first. Raises `Unsupported` if none.

    `inputs` are in the case's layout. `open_lengths` lets a `before` sequence feed its output lengths.
    """
    from conformance.formats.onnx.writing import eltwise, prior_box, resize

    writers = {"resize": resize.models, "eltwise": eltwise.models, "prior_box": prior_box.models}
    if spec["op"] not in writers:
        raise Unsupported(f"ONNX has no {spec['op']}")
    return writers[spec["op"]](spec, inputs, open_lengths)

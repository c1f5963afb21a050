"""Standard ONNX models through cv2.dnn.readNetFromONNX."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from conformance.api import Spec, Unsupported
from conformance.backends._onnx_models import models
from conformance.backends.adapter import Call
from conformance.backends.opencv.limits import major_version, require_type
from conformance.tensors import Array

if TYPE_CHECKING:
    from conformance.backends._onnx_models.graph import Model

REFUSALS: tuple[str, ...] = ()


def calls(spec: Spec, inputs: Sequence[Array], about: Mapping[str, Any]) -> list[Call]:
    for dtype in (*(x.dtype.name for x in inputs), spec["dtype"], spec.get("output_dtype", spec["dtype"])):
        require_type(dtype, about)
    return [replace(loading(model), route=f"ONNX {model.route}") for model in models(spec, inputs, False)]


def loading(model: Model, feed: str = "") -> Call:
    """`feed` is source that sets the net's inputs, where they are not the case's."""
    return model.call(
        build="net = placed(cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8)))",
        feed=feed or "\n".join(f"net.setInput({blob(name)}, {name!r})" for name in model.fed),
        run="y = net.forward()",
    )


def blob(name: str) -> str:
    """Source for an array as a tensor: the binding would read the last of three axes as channels."""
    return f"cv2.Mat({name}, wrap_channels=False)"

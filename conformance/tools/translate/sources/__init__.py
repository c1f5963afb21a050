"""From pasted text to a call that can be run."""

from collections.abc import Mapping
from typing import Any

from conformance.core.errors import UserError
from conformance.tools.translate.pasted import calls_in
from conformance.tools.translate.sources import direct, functions, onnx_node, torchvision
from conformance.tools.translate.sources.source import Source


def read_source(text: str, values: Mapping[str, Any] | None = None, on_tensor: bool = False) -> Source:
    """The outermost call that is known. `on_tensor` says what a torchvision transform is given."""
    values = values or {}
    source = _first_known(text, values, on_tensor)
    for name in values:
        # A value is used if the call reads differently without it, or not at all.
        try:
            without = _first_known(text, {key: values[key] for key in values if key != name}, on_tensor)
        except UserError:
            continue
        if (without.text, without.notes) == (source.text, source.notes):
            raise UserError(f"--set {name}: nothing uses it. The call is read as {source.text}")
    return source


def _first_known(text: str, values: Mapping[str, Any], on_tensor: bool) -> Source:
    for pasted in calls_in(text, values):
        if source := onnx_node.read(pasted, values) or torchvision.read(pasted, on_tensor):
            return source
        if function := functions.find(pasted.function):
            return direct.read(pasted, function)
    raise UserError(
        "found no resize or eltwise call of OpenCV, PyTorch, TensorFlow, Pillow, torchvision or ONNX; "
        'write one as in "cv2.resize(img, (224, 224))", "torch.remainder(a, b)" or "Mod(a, b, fmod=1)"'
    )

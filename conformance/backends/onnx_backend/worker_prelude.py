"""Imports the user's `onnx.backend` module, and has it prepare a model."""

import os
import pkgutil
from typing import TYPE_CHECKING, Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Many such modules are built on ONNX Runtime.
import onnx

if TYPE_CHECKING:
    from conformance.api import Unsupported

    # The adapter sets these before this text.
    module_name = device = ""

backend = pkgutil.resolve_name(module_name)
if not backend.supports_device(device):
    raise Unsupported(f"{module_name} does not support the device {device}")


def prepare(serialized: bytes) -> Any:
    model = onnx.load_from_string(serialized)
    if hasattr(backend, "is_compatible") and not backend.is_compatible(model, device):
        raise Unsupported("its is_compatible declines the model")
    return backend.prepare(model, device)

"""Imports the user's `onnx.backend` module, and has it prepare a model."""

import os
import pkgutil
import sys
from typing import TYPE_CHECKING, Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Many such modules are built on ONNX Runtime.
import onnx

if TYPE_CHECKING:
    from conformance.api import Unsupported
    from conformance.backends._plugin.loading import load_object

    # The adapter sets these before this text.
    module_name = device = ""

if module_name.partition(":")[0].endswith(".py"):
    backend = load_object(module_name if ":" in module_name else f"{module_name}:")
else:
    sys.path.append(os.getcwd())  # noqa: PTH109
    backend = pkgutil.resolve_name(module_name)
if not backend.supports_device(device):
    raise Unsupported(f"{module_name} does not support the device {device}")


def prepare(serialized: bytes) -> Any:
    model = onnx.load_from_string(serialized)
    if hasattr(backend, "is_compatible") and not backend.is_compatible(model, device):
        raise Unsupported("its is_compatible declines the model")
    return backend.prepare(model, device)

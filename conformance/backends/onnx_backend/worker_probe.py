"""Gives the version of the package that holds the user's module."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conformance.backends.onnx_backend.worker_prelude import device, module_name

package = sys.modules[module_name.replace(":", ".").partition(".")[0]]
about = {"version": str(getattr(package, "__version__", "")), "device": f"{module_name} on {device}"}

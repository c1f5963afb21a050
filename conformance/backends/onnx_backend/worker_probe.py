"""Gives the version of the package that holds the user's module."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conformance.backends.onnx_backend.worker_prelude import backend, device, module_name

package = sys.modules.get((getattr(backend, "__module__", "") or backend.__name__).partition(".")[0])
about = {"version": str(getattr(package, "__version__", "")), "device": f"{module_name} on {device}"}

"""Our OpenCL kernels. They share no code with the reference: docs/kernels.md describes them."""

import os
from collections.abc import Callable

# pyopencl's own caches fail without a writable home, and a killed process leaves them locked.
os.environ.setdefault("PYOPENCL_NO_CACHE", "1")

from . import eltwise, prior_box, resize
from .devices import Device, DeviceError, list_devices, open_device
from .plans import NeedsDoubles, Plan, Spec, TooLarge

__all__ = ["Device", "DeviceError", "NeedsDoubles", "Plan", "TooLarge", "list_devices", "open_device", "plan"]

PLANNERS: dict[str, Callable[[Device, Spec], Plan]] = {
    "eltwise": eltwise.plan,
    "prior_box": prior_box.plan,
    "resize": resize.plan,
}


def plan(device: Device, spec: Spec) -> Plan:
    """Builds the kernels and tables for one case. Nothing in a plan depends on the inputs' values."""
    return PLANNERS[spec["op"]](device, spec)

"""Describes the OpenCL device that the prelude opened."""

from importlib.metadata import version
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conformance import kernels

    device = kernels.open_device()

about = {
    "version": version("vision-op-conformance"),
    "device": device.name,
    "driver": device.handle.driver_version,
    "launch_shape": device.shape,
}

"""Names torch's version and the device, and finds whether `interpolate` has a Lanczos filter."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch
    import torch.nn.functional as F

    device = torch.device("cpu")

name = str(device)
if device.type == "cpu":
    name = f"CPU ({torch.backends.cpu.get_cpu_capability()})"
elif describe := getattr(getattr(torch, device.type, None), "get_device_name", None):
    name += f" ({describe(device)})"
about = {"version": str(torch.__version__), "device": name, "lanczos": "lanczos" in F.interpolate.__doc__}

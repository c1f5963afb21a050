"""What the worker, or a reproducer, runs before any call."""

from conformance.api import Spec, Unsupported
from conformance.reference.spec import Quant

_ZERO_POINTS = {"uint8": range(256), "int8": range(-128, 128)}

# NumPy has no bfloat16 of its own, so torch exchanges only its bits.
CONVERSIONS = """
def tensor(array):
    if array.dtype.name == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16).to(device)
    return torch.from_numpy(array).to(device)

def quantized(array, scale, zero_point):
    return torch._make_per_tensor_quantized_tensor(tensor(array), scale, zero_point)

def numpy(result):
    if result.dtype == torch.bfloat16:
        import ml_dtypes
        return result.cpu().view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return (result.int_repr() if result.is_quantized else result).cpu().numpy()
"""

# The dispatcher's fall-back downloads its operands by _to_cpu. A vendor's own shows as a copy to the host, or
# as a host tensor shaped like an operand or the result. Tables that a kernel uploads are neither.
OTHER_DEVICE = """
try:
    device = torch.zeros(1).to({0!r}).device
    torch.zeros(1).to(device).cpu()
except (AssertionError, ImportError, RuntimeError) as error:
    raise Unsupported("has no device {0}: " + str(error).splitlines()[0])

if hasattr(torch, "accelerator"):
    accelerated = getattr(torch.accelerator.current_accelerator(), "type", None) == device.type
    wait = torch.accelerator.synchronize if accelerated else None
else:  # Before 2.6, each kind of device has only a module of its own.
    wait = getattr(getattr(torch, device.type, None), "synchronize", None)

def synchronize():
    if wait and device.index:
        wait(device)
    elif wait:
        wait()

def watching():
    return torch.autograd.profiler.profile(record_shapes=True)

def operands(event):
    return [one for one in getattr(event.extra_fields, "inputs", ()) if hasattr(one, "device")]

def visits_host(event, shapes):
    places = [one.device.type for one in operands(event)]
    downloads = {{"aten::copy_": ["cpu", device.type], "aten::_copy_from": [device.type, "cpu"]}}
    return (
        event.name == "aten::_to_cpu"
        or places == downloads.get(event.name)
        or any(one.device.type == "cpu" and one.sizes and one.sizes in shapes for one in operands(event))
        or any(visits_host(child, shapes) for child in event.children)
    )

def require_device(watch, result):
    events = watch.kineto_results.experimental_event_tree()
    shapes = [list(result.shape), *(one.sizes for event in events for one in operands(event))]
    for event in events:
        if visits_host(event, shapes):
            raise Unsupported(f"{{event.name}} fell back from {{device}} to the CPU")
    if result.device.type != device.type:
        raise Unsupported(f"fell back from {{device}}: the result is on {{result.device}}")
"""

PROBE = """
name = str(device)
if device.type == "cpu":
    name = f"CPU ({torch.backends.cpu.get_cpu_capability()})"
elif describe := getattr(getattr(torch, device.type, None), "get_device_name", None):
    name += f" ({describe(device)})"
about = {"version": str(torch.__version__), "device": name, "lanczos": "lanczos" in F.interpolate.__doc__}
"""


def require_quantizable(dtype: str, quant: Quant | Spec) -> None:
    if quant["zero_point"] not in _ZERO_POINTS.get(dtype, ()):
        raise Unsupported("quantizes to uint8 or int8, with a zero point within the type")


def quantized(array: str, dtype: str, quant: Quant | Spec) -> str:
    require_quantizable(dtype, quant)
    return f"quantized({array}, {quant['scale']}, {quant['zero_point']})"

"""What the worker, or a reproducer, runs before any call."""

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

# A fall-back copies its operands to the host: the dispatcher's by _to_cpu, a vendor's own by a plain copy.
OTHER_DEVICE = """
try:
    device = torch.zeros(1).to({0!r}).device
    torch.zeros(1).to(device).cpu()
except (AssertionError, ImportError, RuntimeError) as error:
    raise Unsupported("has no device {0}: " + str(error).splitlines()[0])

accelerated = getattr(torch.accelerator.current_accelerator(), "type", None) == device.type

def synchronize():
    if accelerated:
        torch.accelerator.synchronize(device)

def watching():
    return torch.autograd.profiler.profile(record_shapes=True)

def copies_to_host(event):
    operands = getattr(event.extra_fields, "inputs", ())
    places = [operand.device.type for operand in operands if hasattr(operand, "device")]
    downloads = {{"aten::copy_": ["cpu", device.type], "aten::_copy_from": [device.type, "cpu"]}}
    if event.name == "aten::_to_cpu" or places == downloads.get(event.name):
        return True
    return any(map(copies_to_host, event.children))

def require_device(watch, result):
    for event in watch.kineto_results.experimental_event_tree():
        if copies_to_host(event):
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

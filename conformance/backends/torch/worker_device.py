"""Opens a device other than the CPU, and notices when an op falls back from it to the CPU."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import torch

    from conformance import Unsupported

    device_name = "cuda"

try:
    device = torch.zeros(1).to(device_name).device
    torch.zeros(1).to(device).cpu()
except (AssertionError, ImportError, RuntimeError) as error:
    raise Unsupported(f"has no device {device_name}: {str(error).splitlines()[0]}") from error

if hasattr(torch, "accelerator"):
    accelerated = getattr(torch.accelerator.current_accelerator(), "type", None) == device.type
    wait = torch.accelerator.synchronize if accelerated else None
else:  # Before 2.6, each kind of device has only a module of its own.
    wait = getattr(getattr(torch, device.type, None), "synchronize", None)


def synchronize() -> None:
    if wait and device.index:
        wait(device)
    elif wait:
        wait()


def watching() -> Any:
    return torch.autograd.profiler.profile(record_shapes=True)


def operands(event: Any) -> list[Any]:
    return [one for one in getattr(event.extra_fields, "inputs", ()) if hasattr(one, "device")]


def visits_host(event: Any, shapes: list[list[int]]) -> bool:
    """Whether a profiled op, or one that it called, moved its work to the CPU.

    The dispatcher's fall-back downloads its operands by _to_cpu. A vendor's own shows as a copy to the host,
    or as a host tensor shaped like an operand or the result. Tables that a kernel uploads are neither.
    """
    places = [one.device.type for one in operands(event)]
    downloads = {"aten::copy_": ["cpu", device.type], "aten::_copy_from": [device.type, "cpu"]}
    return (
        event.name == "aten::_to_cpu"
        or places == downloads.get(event.name)
        or any(one.device.type == "cpu" and one.sizes and one.sizes in shapes for one in operands(event))
        or any(visits_host(child, shapes) for child in event.children)
    )


def require_device(watch: Any, result: torch.Tensor) -> None:
    # The profiler's public events do not say what device an operand is on.
    events = watch.kineto_results.experimental_event_tree()
    shapes = [list(result.shape), *(one.sizes for event in events for one in operands(event))]
    for event in events:
        if visits_host(event, shapes):
            raise Unsupported(f"{event.name} fell back from {device} to the CPU")
    if result.device.type != device.type:
        raise Unsupported(f"fell back from {device}: the result is on {result.device}")

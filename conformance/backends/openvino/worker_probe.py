"""Says which OpenVINO and CPU these are. The backend is absent if the CPU lacks the precision."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import openvino as ov

    from conformance.api import Unsupported
    from conformance.backends.openvino.worker_prelude import core, inference_precision

    # The adapter sets these before this text.
    capability = ""
    declared_precision: dict[str, str] = {}

if capability not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
    raise Unsupported(f"this CPU has no {inference_precision}")
device = f"{core.get_property('CPU', 'FULL_DEVICE_NAME')}, {inference_precision}"
default_precision = core.get_property("CPU", "INFERENCE_PRECISION_HINT").get_type_name()
if default_precision != inference_precision:
    device += f" (its default on this CPU is {default_precision})"
about = {
    "version": ov.__version__.partition("-")[0],
    "device": device,
    "precision": declared_precision,
}

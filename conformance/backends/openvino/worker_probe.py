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
about = {
    "version": ov.__version__.partition("-")[0],
    "device": f"{core.get_property('CPU', 'FULL_DEVICE_NAME')}, {inference_precision}",
    "precision": declared_precision,
}

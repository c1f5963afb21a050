"""OpenVINO's CPU plugin, at a stated inference precision."""

from collections.abc import Mapping
from typing import Any

from conformance.backends.adapter import Adapter
from conformance.backends.openvino import eltwise, prior_box, resize
from conformance.core.errors import UserError

_PRECISIONS = {"f32": "float32", "bf16": "bfloat16", "f16": "float16"}

# Left alone, the plugin picks bf16 on the CPUs that have it, so the precision is always stated.
_PRELUDE = """
import os
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # The import itself would send an event.
import openvino as ov
from openvino import opset15 as ops
from openvino.utils.node_factory import NodeFactory

core = ov.Core()

def request_for(node, parameters):
    config = {{"INFERENCE_PRECISION_HINT": {precision!r}}}
    return core.compile_model(ov.Model(node, parameters), "CPU", config).create_infer_request()
"""
_PROBE = """
if {capability!r} not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
    raise Unsupported("this CPU has no {precision}")
about = {{
    "version": ov.__version__.partition("-")[0],
    "device": core.get_property("CPU", "FULL_DEVICE_NAME") + ", {precision}",
    "precision": {declared!r},
}}
"""


class OpenVino(Adapter):
    install = "pip install openvino, or make backends"
    modules = ("openvino",)
    refusals = ("Input element type must be", "only supports resize on spatial dimensions")
    accepts = {"inference_precision": "f32 (the default), bf16 or f16"}  # noqa: RUF012

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        self.precision = str(options.get("inference_precision", "f32"))
        if self.precision not in _PRECISIONS:
            raise UserError(f"openvino: inference_precision is one of {', '.join(_PRECISIONS)}")

    def environment(self) -> Mapping[str, str]:
        # Compiling a model is mostly small allocations. This keeps glibc from returning the memory each time.
        return {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=4000:glibc.malloc.top_pad=67108864"}

    def prelude(self) -> str:
        return _PRELUDE.format(precision=self.precision)

    def probe(self) -> str:
        return _PROBE.format(
            precision=self.precision,
            capability={"f32": "FP32", "bf16": "BF16", "f16": "FP16"}[self.precision],
            declared={} if self.precision == "f32" else {"intermediate": _PRECISIONS[self.precision]},
        )

    resize = staticmethod(resize.calls)
    eltwise = staticmethod(eltwise.calls)
    prior_box = staticmethod(prior_box.calls)


ADAPTER = OpenVino

"""OpenVINO's CPU plugin, at a stated inference precision."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from conformance.backends.adapter import Adapter, worker_source
from conformance.backends.openvino import eltwise, prior_box, resize
from conformance.core.errors import UserError


class _Precision(NamedTuple):
    dtype: str
    capability: str
    """How the plugin's OPTIMIZATION_CAPABILITIES names it."""


_PRECISIONS = {
    "f32": _Precision("float32", "FP32"),
    "bf16": _Precision("bfloat16", "BF16"),
    "f16": _Precision("float16", "FP16"),
}


class OpenVino(Adapter):
    install = "pip install openvino, or make backends"
    modules = ("openvino",)
    # Interpolate-11 defines the scale of an axis both as the one given and by its lengths.
    open_keys = MappingProxyType({"same_length": "unscaled"})
    takes_views = True
    refusals = (
        "Input element type must be",
        "only supports resize on spatial dimensions",
        "for 'cubic' mode",
    )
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
        return f"inference_precision = {self.precision!r}\n" + worker_source(__package__, "worker_prelude.py")

    def probe(self) -> str:
        dtype, capability = _PRECISIONS[self.precision]
        declared = {} if dtype == "float32" else {"intermediate": dtype}
        settings = f"capability = {capability!r}\ndeclared_precision = {declared!r}\n"
        return settings + worker_source(__package__, "worker_probe.py")

    resize = staticmethod(resize.calls)
    eltwise = staticmethod(eltwise.calls)
    prior_box = staticmethod(prior_box.calls)


ADAPTER = OpenVino

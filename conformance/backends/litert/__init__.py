"""LiteRT's interpreter on one-node models, as it runs by default, and without its delegate XNNPACK."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from conformance.backends.adapter import Adapter, worker_source
from conformance.backends.litert import eltwise, resize
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.resize.spec import ResizeSpec


class LiteRT(Adapter):
    install = "pip install ai-edge-litert"
    modules = ("ai_edge_litert",)
    accepts: ClassVar = {"kernels": "default, or reference; the latter under --profile tflite-int8"}
    takes_views = True
    # The built-in kernels say the first two of float16, which only the delegate computes for some ops.
    refusals = ("only supports FLOAT32", "is not supported, requires", "Division by 0")

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        if options.get("kernels", "default") not in ("default", "reference"):
            raise UserError("litert: kernels is default or reference")

    def prelude(self) -> str:
        return worker_source(__package__, "worker_prelude.py")

    def probe(self) -> str:
        return worker_source(__package__, "worker_probe.py")

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return [resize.one_node(spec).by_reference_kernels()] if self._by_reference else resize.calls(spec)

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        if self._by_reference:
            return [eltwise.one_node(spec, inputs).by_reference_kernels()]
        return eltwise.calls(spec, inputs)

    @property
    def _by_reference(self) -> bool:
        """TFLite's own profile is defined by the reference kernels, which the default path does not run."""
        under_own_profile = self.profile is not None and self.profile.precision.arithmetic == "tflite"
        return bool(self.options.get("kernels", "reference" if under_own_profile else "") == "reference")


ADAPTER = LiteRT

"""LiteRT's interpreter on one-node models, as it runs by default, and without its delegate XNNPACK."""

from collections.abc import Iterable, Sequence

from conformance.backends.adapter import Adapter, worker_source
from conformance.backends.litert import eltwise, resize
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.resize.spec import ResizeSpec


class LiteRT(Adapter):
    install = "pip install ai-edge-litert"
    modules = ("ai_edge_litert",)
    takes_views = True
    # The built-in kernels say the first two of float16, which only the delegate computes for some ops.
    refusals = ("only supports FLOAT32", "is not supported, requires", "Division by 0")

    def prelude(self) -> str:
        return worker_source(__package__, "worker_prelude.py")

    def probe(self) -> str:
        return worker_source(__package__, "worker_probe.py")

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return resize.calls(spec)

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return eltwise.calls(spec, inputs)


ADAPTER = LiteRT

"""LiteRT's interpreter on one-node models, with its default delegate (XNNPACK) and without."""

from collections.abc import Iterable, Sequence

from conformance.api import Spec
from conformance.backends.adapter import Adapter
from conformance.backends.litert import eltwise, resize, sources
from conformance.core.call import Call
from conformance.core.tensors import Array


class LiteRT(Adapter):
    install = "pip install ai-edge-litert"
    modules = ("ai_edge_litert",)
    # The built-in kernels say so of float16, which only the delegate computes for some ops.
    refusals = ("only supports FLOAT32", "is not supported, requires")

    def prelude(self) -> str:
        return sources.PRELUDE

    def probe(self) -> str:
        return sources.PROBE

    def resize(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return resize.calls(spec)

    def eltwise(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return eltwise.calls(spec, inputs)


ADAPTER = LiteRT

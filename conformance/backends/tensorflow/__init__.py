"""TensorFlow on the CPU."""

from collections.abc import Iterable, Mapping, Sequence

from conformance.backends.adapter import Adapter, worker_source
from conformance.backends.tensorflow import eltwise, prior_box, resize
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.prior_box.spec import PriorBoxSpec
from conformance.reference.resize.spec import ResizeSpec


class TensorFlow(Adapter):
    install = "pip install tensorflow"
    modules = ("tensorflow",)
    takes_views = True
    # Eager execution raises the first for a type that an op has no kernel for.
    declined_by = ("NotFoundError", "UnimplementedError")

    def environment(self) -> Mapping[str, str]:
        return {"TF_CPP_MIN_LOG_LEVEL": "3"}

    def prelude(self) -> str:
        return worker_source(__package__, "worker_prelude.py")

    def probe(self) -> str:
        return "about = {'version': tf.__version__, 'device': 'CPU'}"

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return resize.calls(spec)

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return eltwise.calls(spec, inputs)

    def prior_box(self, spec: PriorBoxSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return [prior_box.PRIORS.call(spec)]


ADAPTER = TensorFlow

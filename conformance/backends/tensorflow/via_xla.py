"""The eager call in a tf.function with jit_compile=True."""

from collections.abc import Iterable, Sequence

from conformance.api import Spec
from conformance.backends._paths.adapter import SUBSET_OPTION, Compiler
from conformance.backends.tensorflow import TensorFlow
from conformance.backends.tensorflow.paths import TENSORFLOW, after_tracing, traceable
from conformance.core.call import Call
from conformance.core.tensors import Array


class TensorFlowViaXla(Compiler):
    framework = TENSORFLOW
    install, modules, declined_by = TensorFlow.install, TensorFlow.modules, TensorFlow.declined_by
    accepts = SUBSET_OPTION
    cases_per_kind = 3

    def converter_source(self) -> str:
        return after_tracing("worker_via_xla.py")

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return traceable(spec, super().eager_calls(spec, inputs))


ADAPTER = TensorFlowViaXla

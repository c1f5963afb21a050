"""The eager call through tf2onnx."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from conformance.api import Spec
from conformance.backends._paths.adapter import SUBSET_OPTION, PathCall
from conformance.backends._paths.batches import Converted
from conformance.backends._paths.onnx_path import RUNTIME_OPTION, OnnxPath
from conformance.backends.tensorflow.paths import TENSORFLOW, after_tracing, traceable
from conformance.core.call import Call, Outcome
from conformance.core.tensors import Array


class TensorFlowViaOnnx(OnnxPath):
    framework = TENSORFLOW
    accepts: ClassVar[Mapping[str, str]] = {
        "opset": "the opset to convert to (tf2onnx's default)",
        **RUNTIME_OPTION,
        **SUBSET_OPTION,
    }
    exporter_packages = ("tf2onnx", "onnx")
    extras = ("tensorflow", "tf2onnx")
    cases_per_kind = 8

    def exporter_source(self) -> str:
        return f"opset = {self.opset}\n{after_tracing('worker_via_onnx.py')}"

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return traceable(spec, super().eager_calls(spec, inputs))

    def file(self, call: PathCall) -> Converted:
        """tf2onnx logs that an op is not supported, and leaves it in the model. That is its refusal."""
        import onnx

        if isinstance(file := super().file(call), bytes):
            model = onnx.load_from_string(file)
            opset = next(one.version for one in model.opset_import if not one.domain)
            for node in model.graph.node:
                if not node.domain and not onnx.defs.has(node.op_type, opset):
                    reason = f"tf2onnx does not support {node.op_type} at opset {opset}"
                    return Outcome("unsupported", message=f"the converter refuses it: {reason}")
        return file


ADAPTER = TensorFlowViaOnnx

"""A path whose file is an ONNX model, on the runtime that `runtime=` names."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from conformance.api import Spec, Unsupported
from conformance.backends._paths import onnx_files
from conformance.backends._paths.converter import Converter
from conformance.backends.adapter import Adapter, worker_source
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.formats.nodes import Reading


class _Runtime(NamedTuple):
    adapter: str
    """The module, below `backends`, of the adapter that gives it ONNX models."""
    worker_file: str
    """Defines `load_model`, after the prelude of the runtime's own backend."""
    version: str
    """Source for its version."""
    extra: str


_RUNTIMES = {
    "onnxruntime": _Runtime("onnxruntime", "worker_onnxruntime.py", "ort.__version__", "onnxruntime"),
    "openvino": _Runtime(
        "openvino.via_onnx", "worker_openvino.py", "ov.__version__.partition('-')[0]", "openvino"
    ),
    "opencv-dnn": _Runtime("opencv_dnn", "worker_opencv_dnn.py", "cv2.__version__", "opencv"),
}
# The first opset that ONNX Runtime runs.
_FIRST_OPSET = 7
# Exporters write a shrinking Upsample at opset 9. ONNX Runtime declines it, as the operator only enlarges.
_UPSAMPLE_SHRINKS = "Scale value should be greater than or equal to 1"
RUNTIME_OPTION = {"runtime": "onnxruntime (the default), openvino or opencv-dnn"}


class OnnxPath(Converter):
    """A subclass gives `exporter_source`, and names what the exporter needs."""

    exporter_packages: tuple[str, ...]
    """The packages beside the framework that decide the file. Each is imported by its own name."""
    extras: tuple[str, ...]
    """The extras that install the framework and those."""
    importer = "onnx"
    batch_size: ClassVar[int] = 64

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        self.runtime = self.choice("runtime", list(_RUNTIMES))
        package = import_module(f"conformance.backends.{_RUNTIMES[self.runtime].adapter}")
        self._runtime_adapter: Adapter = package.ADAPTER({}, python)
        self.declined_by = (*self.eager.declined_by, *self._runtime_adapter.declined_by)
        self.refusals = (*self.eager.refusals, *self._runtime_adapter.refusals, _UPSAMPLE_SHRINKS)
        self.modules = (*self.eager.modules, *self.exporter_packages, *self._runtime_adapter.modules)
        extras = ",".join([*self.extras, _RUNTIMES[self.runtime].extra])
        self.install = f'pip install "vision-op-conformance[{extras}]", or make backends'
        opset = str(options.get("opset", ""))
        if "opset" in options and not (opset.isdecimal() and _FIRST_OPSET <= int(opset) < 100):
            raise UserError(f"via=onnx: opset is a whole number from {_FIRST_OPSET} up, such as 18")
        self.opset = int(opset) if opset else None

    def exporter_source(self) -> str:
        """Source that defines `convert`."""
        raise NotImplementedError

    def converter_source(self) -> str:
        return "\n".join([self.exporter_source(), worker_source(__package__, "worker_onnx_split.py")])

    def runtime_source(self) -> str:
        loader = worker_source(__package__, _RUNTIMES[self.runtime].worker_file)
        return "\n".join([self._runtime_adapter.prelude(), loader])

    def environment(self) -> Mapping[str, str]:
        return {**super().environment(), **self._runtime_adapter.environment()}

    def probe(self) -> str:
        return "\n".join(
            [
                super().probe(),
                worker_source(__package__, "worker_versions.py"),
                f"about['converter'] = versions_of({self.exporter_packages!r})",
                f"about['runtime_version'] = {_RUNTIMES[self.runtime].version}",
            ]
        )

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        calls = super().eager_calls(spec, inputs)
        if "bfloat16" in (spec["dtype"], *(tensor.get("dtype") for tensor in spec["inputs"])):
            raise Unsupported("the runtime's Python binding takes no bfloat16 array")
        return calls

    def is_valid(self, file: bytes) -> bool:
        return onnx_files.is_valid(file)

    def read(self, file: bytes, operands: Sequence[Array], folder: Path) -> Reading:
        return onnx_files.read(file, operands, folder)

    def evaluate(self, file: bytes, operands: Sequence[Array]) -> Array:
        return onnx_files.evaluate(file, operands)

"""The eager call through TFLiteConverter, and then LiteRT."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from conformance.api import Spec
from conformance.backends._paths.adapter import SUBSET_OPTION
from conformance.backends._paths.converter import Converter
from conformance.backends.adapter import worker_source
from conformance.backends.litert import LiteRT
from conformance.backends.tensorflow import TensorFlow
from conformance.backends.tensorflow.paths import TENSORFLOW, after_tracing, traceable
from conformance.backends.tensorflow.tflite_files import folded_output, reading_of
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.nodes import Reading


class Tflite(Converter):
    framework = TENSORFLOW
    install = 'pip install "vision-op-conformance[tensorflow,litert]", or make backends'
    modules = (*TensorFlow.modules, *LiteRT.modules)
    accepts: ClassVar[Mapping[str, str]] = {"quantize": "none (the default), or int8", **SUBSET_OPTION}
    declined_by = TensorFlow.declined_by
    refusals = LiteRT.refusals
    runtime = "litert"
    batch_size = 64
    cases_per_kind = 8
    convert_function = "convert_as_it_is"

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        self.choice("quantize", ("none", "int8"))

    def converter_source(self) -> str:
        splitter = worker_source(__package__, "worker_tflite_split.py")
        return f"{after_tracing('worker_via_tflite.py')}\nconvert = {self.convert_function}\n{splitter}"

    def runtime_source(self) -> str:
        return worker_source(__package__, "worker_litert.py")

    def probe(self) -> str:
        return "\n".join(
            [
                super().probe(),
                "from importlib.metadata import version",
                "about['converter'] = f'TFLiteConverter {tf.__version__}'",
                "about['runtime_version'] = version('ai-edge-litert')",
            ]
        )

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return traceable(spec, super().eager_calls(spec, inputs))

    def read(self, file: bytes, operands: Sequence[Array], folder: Path) -> Reading:
        return reading_of(file, operands, folder)

    def evaluate(self, file: bytes, operands: Sequence[Array]) -> Array | None:
        return folded_output(file, operands)

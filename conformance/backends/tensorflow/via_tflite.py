"""`via=tflite` is one of two adapters, by its option `quantize`."""

from collections.abc import Mapping
from typing import Any

from conformance.backends.tensorflow.tflite import Tflite
from conformance.backends.tensorflow.tflite_int8 import TfliteInt8


class TensorFlowViaTflite(Tflite):
    def __new__(cls, options: Mapping[str, Any], python: str | None = None) -> Any:
        kind = TfliteInt8 if str(options.get("quantize")).lower() == "int8" else Tflite
        return kind(options, python)


ADAPTER = TensorFlowViaTflite

"""Runs a .tflite file on LiteRT's interpreter, with its default settings."""

from typing import TYPE_CHECKING, Any

from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

if TYPE_CHECKING:
    import numpy as np

    from conformance.api import Unsupported


def load_model(file: bytes) -> Any:
    stored = schema.Model.GetRootAs(file)
    for position in range(stored.OperatorCodesLength()):
        if name := stored.OperatorCodes(position).CustomCode():
            raise Unsupported(
                f"the converter refuses it: it has no built-in op for {name.decode()} of these types"
            )
    interpreter = Interpreter(model_content=file)

    def run_model(arrays: list[np.ndarray]) -> Any:
        slots = list(zip(interpreter.get_input_details(), arrays, strict=True))
        for slot, array in slots:
            if tuple(slot["shape"]) != np.shape(array):
                interpreter.resize_tensor_input(slot["index"], np.shape(array), strict=True)
        interpreter.allocate_tensors()
        for slot, array in slots:
            interpreter.set_tensor(slot["index"], array)
        interpreter.invoke()
        return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])

    return run_model


def quantization_of(file: bytes) -> list[tuple[float, int]]:
    """The scale and the zero point of each input, and of the output if it has them."""
    interpreter = Interpreter(model_content=file)
    slots = [*interpreter.get_input_details(), *interpreter.get_output_details()]
    return [slot["quantization"] for slot in slots if slot["quantization"][0]]


def require_quantization(file: bytes, stated: list[tuple[float, int]]) -> None:
    if (chosen := quantization_of(file)) != stated:
        raise Unsupported(f"the converter chooses the scales and zero points {chosen}, not {stated}")

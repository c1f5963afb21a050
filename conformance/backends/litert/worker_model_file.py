"""Runs a user's .tflite file in an interpreter with its default delegate."""

from typing import Any

from ai_edge_litert.interpreter import Interpreter, OpResolverType

from conformance.core.file_job import FileJob, Inference

suffixes = [".tflite"]


def load_file(job: FileJob) -> Inference:
    resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES if job.as_written else OpResolverType.AUTO
    interpreter = Interpreter(job.path, experimental_op_resolver_type=resolver)
    fed = list(zip(interpreter.get_input_details(), job.feeds.values(), strict=True))
    for slot, array in fed:
        if tuple(slot["shape"]) != array.shape:
            interpreter.resize_tensor_input(slot["index"], array.shape)
    interpreter.allocate_tensors()
    outputs = [slot["index"] for slot in interpreter.get_output_details()]

    def infer() -> dict[str, Any]:
        for slot, array in fed:
            interpreter.set_tensor(slot["index"], array)
        interpreter.invoke()
        return dict(zip(job.wanted, map(interpreter.get_tensor, outputs), strict=True))

    return infer

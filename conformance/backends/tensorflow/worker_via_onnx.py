"""Converts a function with tf2onnx."""

import logging
from logging.handlers import BufferingHandler
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.tensorflow.worker_traced import traced

    # The adapter sets this before this text.
    opset: int | None = None


def convert(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> bytes:
    import tf2onnx

    # Where converting an op raises, tf2onnx only logs that, and returns a model that is half converted.
    errors = BufferingHandler(capacity=2**20)
    errors.setLevel(logging.WARNING)
    logging.getLogger("tf2onnx").handlers = [errors]
    source = traced(function, examples, open_axes)
    model, _ = tf2onnx.convert.from_function(source, source.input_signature, opset=opset)
    # Where an optimizer raises, it warns and goes on without it. That must not change other calls' files.
    least_level = logging.WARNING if len(model.graph.output) > 1 else logging.ERROR
    for record in errors.buffer:
        if record.levelno >= least_level and record.exc_info and record.exc_info[1]:
            raise record.exc_info[1]
    return bytes(model.SerializeToString())

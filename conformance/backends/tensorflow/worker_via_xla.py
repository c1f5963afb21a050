"""Compiles a function with XLA, which happens when it is first called with each shape."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import tensorflow as tf

    from conformance.api import Unsupported
    from conformance.backends.tensorflow.worker_traced import traced


def convert(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> Any:
    compiled = traced(function, examples, open_axes, jit_compile=True)
    try:
        compiled.get_concrete_function()
    except TypeError as error:
        raise Unsupported(f"tf.function refuses it: {error}") from error

    def model(*tensors: Any) -> list[Any]:
        try:
            return [compiled(*tensors)["y0"]]
        except tf.errors.InvalidArgumentError as error:
            if refused := re.search(
                r"Detected unsupported operations .*? on XLA_CPU_JIT: (\w+)", error.message
            ):
                raise Unsupported(f"XLA refuses it: it has no {refused[1]} for these types") from error
            raise

    return model

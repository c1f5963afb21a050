"""Makes a tf.function with the inputs x0, x1, ... and the outputs y0, y1, ..."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import tensorflow as tf


def traced(function: Any, examples: list[np.ndarray], open_axes: list[list[int]], **options: Any) -> Any:
    signature = [
        tf.TensorSpec(
            [None if axis in axes else n for axis, n in enumerate(x.shape)], x.dtype, f"x{position}"
        )
        for position, (x, axes) in enumerate(zip(examples, open_axes, strict=True))
    ]

    def named(*tensors: Any) -> dict[str, Any]:
        return {f"y{position}": y for position, y in enumerate(function(*tensors))}

    return tf.function(named, input_signature=signature, autograph=False, **options)

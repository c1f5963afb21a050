"""Converts a function with TFLiteConverter: as it is, or to int8 by the converter's own quantizer."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import tensorflow as tf

    from conformance.backends.tensorflow.worker_traced import traced


def converter_for(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> Any:
    module = tf.Module()
    module.function = traced(function, examples, open_axes)
    return tf.lite.TFLiteConverter.from_concrete_functions([module.function.get_concrete_function()], module)


def converted(converter: Any) -> bytes:
    try:
        return bytes(converter.convert())
    except Exception as error:
        # Its message may open with a source location, and the reason follows that.
        _, found, reason = str(error).partition(" error: ")
        if found:
            raise type(error)(reason) from None
        raise


def convert_as_it_is(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> bytes:
    converter = converter_for(function, examples, open_axes)
    # An op with no built-in would fail a whole model of many calls. `load_model` declines its call alone.
    converter.allow_custom_ops = True
    return converted(converter)


def convert_to_int8(function: Any, examples: list[np.ndarray], settings: list[dict[str, Any]]) -> bytes:
    """Each input's settings hold its `open_axes`, and the `ends` of the range that it is calibrated on."""

    def every_pair_of_ends() -> Any:
        for choice in ((0, 0), (0, 1), (1, 0), (1, 1)):
            yield {
                f"x{position}": np.full_like(x, own["ends"][choice[position % 2]])
                for position, (x, own) in enumerate(zip(examples, settings, strict=True))
            }

    converter = converter_for(function, examples, [own["open_axes"] for own in settings])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = every_pair_of_ends
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    return converted(converter)

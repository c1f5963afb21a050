"""Loads a TensorFlow or Keras model, and runs it op by op. Only the source's worker imports this."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from conformance.core.tensors import DTYPES, Array
from conformance.tools.scan.source.tracing import Operation, Tracer, Watcher
from conformance.tools.scan.whole.flow import PORTION_ELEMENTS

_SIGNATURE = "serving_default"


def load(path: Path) -> Any:
    if not path.is_dir():
        return tf.keras.models.load_model(path, compile=False, safe_mode=False)
    return tf.saved_model.load(str(path))


def _call(model: Any, inputs: dict[str, Any]) -> Any:
    if signatures := getattr(model, "signatures", None):
        signature = signatures.get(_SIGNATURE, next(iter(signatures.values())))
        return signature(**_by_name(sorted(signature.structured_input_signature[1]), inputs))
    if isinstance(model, tf.keras.Model) and len(getattr(model, "inputs", None) or ()) > 1:
        return model(list(_by_name([tensor.name for tensor in model.inputs], inputs).values()))
    return model(*inputs.values())


def _by_name(names: Sequence[str], inputs: dict[str, Any]) -> dict[str, Any]:
    """Converters reorder the inputs, and decorate their names. If those do not fit, the order decides."""
    plain = {re.sub(rf"^{_SIGNATURE}_|:\d+$", "", name): tensor for name, tensor in inputs.items()}
    if plain.keys() == set(names):
        return {name: plain[name] for name in names}
    return dict(zip(names, inputs.values(), strict=True))


def _portions(tensors: Sequence[Any]) -> Iterator[list[Any]]:
    portion, held = [], 0
    for tensor in tensors:
        portion.append(tensor)
        held += tensor.shape.num_elements() or 0
        if held > PORTION_ELEMENTS:
            yield portion
            portion, held = [], 0
    if portion:
        yield portion


def tracer(model: Any, file: Path) -> Tracer:
    def trace(feeds: dict[str, Array], watch: Watcher) -> list[tuple[int, Array]]:
        inputs = [tf.constant(array) for array in feeds.values()]
        function = tf.function(lambda *tensors: _call(model, dict(zip(feeds, tensors, strict=True))))
        # Freezing also lays the ops of nested functions out in one graph.
        frozen = convert_variables_to_constants_v2(
            function.get_concrete_function(*inputs), lower_control_flow=False
        )
        fed = frozen.inputs[: len(inputs)]
        sources: dict[str, list[int]] = {}
        """For each tensor that depends on the inputs, the watched results that it is or comes from."""
        operations: dict[str, Operation] = {}
        for tensor in (tensor for op in frozen.graph.get_operations() for tensor in op.outputs):
            reads = [position for own in tensor.op.inputs for position in sources.get(own.name, ())]
            if not reads and all(tensor is not own for own in fed):
                continue
            sources[tensor.name] = reads
            is_scratch = tensor.op.type.startswith("FusedBatchNorm") and tensor.value_index
            if tensor.dtype.name in DTYPES and not is_scratch:
                sources[tensor.name] = [len(operations)]
                operations[tensor.name] = Operation(
                    f"{tensor.op.type} {tensor.op.name}" if reads else "", reads
                )
        for portion in _portions([frozen.graph.get_tensor_by_name(name) for name in operations]):
            for tensor, values in zip(portion, frozen.prune(fed, portion)(*inputs), strict=True):
                watch(operations[tensor.name], np.asarray(values))
        outputs = zip(frozen.outputs, tf.nest.flatten(frozen(*inputs)), strict=True)
        return [
            (sources.get(tensor.name, [0])[0], np.asarray(values))
            for tensor, values in outputs
            if tensor.dtype.name in DTYPES
        ]

    return trace

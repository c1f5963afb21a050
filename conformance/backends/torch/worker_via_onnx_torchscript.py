"""Exports by tracing to TorchScript, which was torch.onnx.export's default before 2.9."""

import io
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import torch

    from conformance.backends.torch.worker_module import module_of
    from conformance.backends.torch.worker_prelude import tensor

    # The adapter sets this before this text.
    opset: int | None = None


def convert(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> bytes:
    tensors, file = tuple(map(tensor, examples)), io.BytesIO()
    names = [f"x{position}" for position in range(len(tensors))]
    open_lengths = {
        name: {axis: f"{name}_{axis}" for axis in axes} for name, axes in zip(names, open_axes, strict=True)
    }
    torch.onnx.export(
        module_of(function),
        tensors,
        file,
        dynamo=False,
        opset_version=opset,
        dynamic_axes=open_lengths,
        input_names=names,
        output_names=[f"y{position}" for position in range(len(function(*tensors)))],
    )
    return file.getvalue()

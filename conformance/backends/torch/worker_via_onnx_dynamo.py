"""Exports by torch.export and ONNX Script, which is torch.onnx.export's default."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import torch

    from conformance.backends.torch.worker_module import module_of
    from conformance.backends.torch.worker_prelude import tensor

    # The adapter sets this before this text.
    opset: int | None = None


def convert(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> bytes:
    tensors = tuple(map(tensor, examples))
    shapes = tuple(dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in open_axes)
    model = torch.onnx.export(
        module_of(function),
        tensors,
        dynamo=True,
        opset_version=opset,
        dynamic_shapes=(shapes,) if any(open_axes) else None,
        input_names=[f"x{position}" for position in range(len(tensors))],
        output_names=[f"y{position}" for position in range(len(function(*tensors)))],
        verbose=False,
    ).model_proto
    # It only logs these two. A user who asked for the one cannot use the other.
    written = next(one.version for one in model.opset_import if not one.domain)
    if opset and written != opset:
        raise ValueError(f"it cannot write this in opset {opset}, and writes opset {written}")
    for given, axes in zip(model.graph.input, open_axes, strict=True):
        if not all(given.type.tensor_type.shape.dim[axis].dim_param for axis in axes):
            raise ValueError("it fixes a length that was to stay open")
    return bytes(model.SerializeToString())

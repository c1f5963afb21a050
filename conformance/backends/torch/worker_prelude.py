"""Imports torch, and converts between NumPy's arrays and its tensors. The adapter sets `device`."""

from typing import TYPE_CHECKING, Any

import torch
import torch.nn.functional as F

if TYPE_CHECKING:
    import numpy as np

    device = torch.device("cpu")


def tensor(array: np.ndarray) -> torch.Tensor:
    # NumPy has no bfloat16 of its own, so torch exchanges only its bits.
    if array.dtype.name == "bfloat16":
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16).to(device)
    return torch.from_numpy(array).to(device)


def quantized(array: np.ndarray, scale: float, zero_point: int) -> torch.Tensor:
    # The public quantize_per_tensor starts from floats, and its rounding could change a code.
    return torch._make_per_tensor_quantized_tensor(tensor(array), scale, zero_point)


def numpy(result: torch.Tensor) -> Any:
    if result.dtype == torch.bfloat16:
        import ml_dtypes

        return result.cpu().view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return (result.int_repr() if result.is_quantized else result).cpu().numpy()

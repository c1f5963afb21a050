"""Wraps a function as the module that torch's exporters take."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import torch


def module_of(function: Any) -> Any:
    class Model(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *tensors: Any) -> Any:
            return tuple(function(*tensors))

    return Model().eval()

"""Converts between the case's layout and the reference's, which has the channels first."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np


def channels_first(inputs: list[np.ndarray], spec: dict[str, Any]) -> list[np.ndarray]:
    """Also takes away the leading axes that gave NHWC inputs one rank."""
    if spec["layout"] == "NHWC":
        inputs = [np.moveaxis(x, -1, 1) if x.ndim > 2 else x for x in inputs]
    return [x.reshape(tensor["shape"]) for x, tensor in zip(inputs, spec["inputs"], strict=True)]


def in_layout(output: np.ndarray, spec: dict[str, Any]) -> np.ndarray:
    return np.moveaxis(output, 1, -1) if spec["layout"] == "NHWC" and output.ndim > 2 else output

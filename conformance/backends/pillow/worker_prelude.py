"""Converts between a stack of planes and Pillow's images."""

from typing import TYPE_CHECKING

from PIL import Image

if TYPE_CHECKING:
    import numpy as np


def images_of(stack: np.ndarray, mode: str) -> list[Image.Image]:
    """A stack is (count, height, width, channels). A one-band mode takes each channel as an image."""
    height, width = stack.shape[1:3]
    if Image.getmodebands(mode) > 1:
        return [Image.frombytes(mode, (width, height), pixels.tobytes()) for pixels in stack]
    return [Image.fromarray(pixels) for pixels in np.moveaxis(stack, -1, 1).reshape(-1, height, width)]


def stack_of(images: list[Image.Image], count: int) -> np.ndarray:
    pixels = np.stack([np.asarray(image) for image in images])
    if pixels.dtype == bool:
        pixels = pixels.view(np.uint8) != 0  # Pillow stores true as 255.
    return pixels if pixels.ndim == 4 else np.moveaxis(pixels.reshape(count, -1, *pixels.shape[1:]), 1, -1)

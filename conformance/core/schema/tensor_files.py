"""Tensors that a user stored, as .npy or as a picture."""

from pathlib import Path

import numpy as np
from PIL import Image

from conformance.core.errors import UserError
from conformance.core.tensors import FLOATS, Array, numpy_dtype
from conformance.reference.formats import comparable


def read_npy(path: Path) -> Array:
    """The array in this machine's byte order. Never unpickles."""
    # Mapped, so that a header that claims terabytes allocates nothing.
    mapped = np.lib.format.open_memmap(path, mode="r")
    if mapped.dtype != np.dtype("V2"):
        return _in_native_order(np.asarray(mapped))
    # NumPy writes bfloat16 as two opaque bytes, and forgets their order when it reads them.
    with path.open("rb") as file:
        big_endian = b">V2" in file.read(mapped.offset)
    bits = np.asarray(mapped).view(">u2" if big_endian else "<u2")
    return _in_native_order(bits).view(numpy_dtype("bfloat16"))


def _in_native_order(array: Array) -> Array:
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def read_array(path: Path) -> Array:
    """A .npy file, or a picture as (1, channels, height, width)."""
    try:
        if path.suffix.lower() == ".npy":
            return read_npy(path)
        with Image.open(path, formats=["PNG", "JPEG", "BMP", "TIFF", "PPM", "WEBP", "GIF"]) as picture:
            pixels = np.asarray(picture.convert() if picture.mode == "P" else picture)
        return np.moveaxis(np.atleast_3d(_in_native_order(pixels)), -1, 0)[np.newaxis]
    except (OSError, ValueError, EOFError, Image.DecompressionBombError) as error:
        raise UserError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def read_tensor(path: Path, shape: tuple[int, ...], dtype: str) -> Array:
    stored = comparable(read_array(path))
    if [length for length in stored.shape if length != 1] != [length for length in shape if length != 1]:
        raise UserError(f"{path} holds shape {list(stored.shape)}, not {list(shape)}")
    if stored.dtype.kind not in "fiub":
        raise UserError(f"{path} holds {stored.dtype}, not real numbers")
    with np.errstate(all="ignore"):
        converted = stored.astype(numpy_dtype(dtype), order="C")
    fits = np.isfinite(converted) == np.isfinite(stored) if dtype in FLOATS else converted == stored
    if not fits.all():
        raise UserError(f"{path} holds {stored[~fits].flat[0]}, which does not fit {dtype}")
    return converted.reshape(shape)

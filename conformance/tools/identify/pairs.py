"""Identifies a resize from a saved input and output."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from conformance.core.errors import UserError
from conformance.core.schema.tensor_files import read_array
from conformance.core.tensors import DTYPES, Array
from conformance.tools.identify.pair import Pair
from conformance.tools.identify.search import search
from conformance.tools.identify.wording import described

MAX_PLANE = 2**24


def identify_pair(paths: Sequence[Path], axes: Sequence[int], scale: Sequence[float]) -> tuple[bool, str]:
    """Whether a convention was found, and the text to show."""
    source, output = map(_read, paths)
    axes = _resized_axes(source, output, axes, any(path.suffix.lower() != ".npy" for path in paths))
    scale = [*scale] * len(axes) if len(scale) == 1 else scale
    if scale and len(scale) != len(axes):
        raise UserError(f"give --scale once, or once for each of the resized axes {axes}")
    # One plane sifts the conventions, and only those that are left meet the whole pair.
    plane = _most_varied_plane(source, axes)
    if max(source[plane].size, output[plane].size) > MAX_PLANE:
        raise UserError(f"a resized plane can have at most {MAX_PLANE:,} elements")
    match = search(Pair("", source[plane], output[plane], axes, scale))
    if match is None:
        condition = " at that scale" if scale else ""
        raise UserError(f"no resize turns shape {list(source.shape)} into {list(output.shape)}{condition}")
    heading = f"Shape {list(source.shape)} to {list(output.shape)}, resized on axes {axes}."
    one_plane = source[plane].size == source.size
    if match.conventions and not one_plane and not match.explains(Pair("", source, output, axes, scale)):
        where = ", ".join(":" if part.start is None else str(part.start) for part in plane)
        return (
            False,
            f"{heading}\nNo convention fits. What fits the plane [{where}] does not fit all the others.",
        )
    return match.found, "\n".join([heading, *described(match)])


def _most_varied_plane(source: Array, axes: Sequence[int]) -> tuple[slice, ...]:
    with np.errstate(all="ignore"):
        spread = np.nan_to_num(source.astype(np.float32).std(axis=tuple(axes), keepdims=True))
    place = np.unravel_index(spread.argmax(), spread.shape)
    return tuple(
        slice(None) if axis in axes else slice(int(at), int(at) + 1) for axis, at in enumerate(place)
    )


def _read(path: Path) -> Array:
    array = read_array(path)
    if array.dtype.name not in DTYPES or not array.size:
        raise UserError(f"{path} holds no numbers that a resize takes: {array.dtype} {list(array.shape)}")
    with np.errstate(over="ignore"):
        return np.array(array, np.float32 if array.dtype.name == "float64" else array.dtype)


def _resized_axes(source: Array, output: Array, given: Sequence[int], pictures: bool) -> list[int]:
    if source.ndim != output.ndim:
        how = "; a picture is read as [1, channels, height, width]" if pictures else ""
        raise UserError(f"the input has shape {list(source.shape)} and the output {list(output.shape)}{how}")
    changed = [axis for axis in range(source.ndim) if source.shape[axis] != output.shape[axis]]
    if any(not -source.ndim <= axis < source.ndim for axis in given):
        raise UserError(f"--axis: the arrays have {source.ndim} axes")
    if given:
        axes = sorted({axis % source.ndim for axis in given})
    elif pictures:
        axes = [2, 3]
    elif source.ndim == 2:
        axes = [0, 1]
    else:
        axes = changed
    if not axes:
        raise UserError("both have the same shape, so name the resized axes with --axis")
    if others := sorted(set(changed) - set(axes)):
        raise UserError(
            f"the lengths differ on axis {others[0]} too: {list(source.shape)} and {list(output.shape)}"
        )
    return axes

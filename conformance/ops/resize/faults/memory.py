"""Faults in layout, indexing, vector tails, tiling and state."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from conformance.core.op.slices import BYTES, INTEGERS
from conformance.core.tensors import Array, layout_shape
from conformance.ops.common.planting import Planter, as_if_packed
from conformance.ops.resize.faults.plain import Axis, PlainResize, Taps

plant = Planter("resize")


@plant("layout", layouts=("NHWC",))
class ReadsPackedAsPlanar(PlainResize):
    """Reinterprets an NHWC buffer as NCHW."""

    def load(self, tensor: Array) -> Array:
        return tensor.reshape(super().load(tensor).shape)


@plant("layout", layouts=("NHWC",))
class WritesPlanarAsPacked(PlainResize):
    """Returns NCHW data under an NHWC shape."""

    def store(self, result: Array) -> Array:
        return result.reshape(layout_shape(result.shape, self.spec["layout"]))


@plant("layout", types=("quint8", "uint8"), layouts=("NHWC",))
class SwapsRedAndBlue(PlainResize):
    """Returns packed 8-bit colour as BGR."""

    def store(self, result: Array) -> Array:
        colour = self.spec["layout"] == "NHWC" and self.dtype == np.uint8 and result.shape[1:2] == (3,)
        return super().store(result[:, ::-1] if colour else result)


@plant("layout")
class IgnoresStrides(PlainResize):
    """Reads a view from its address on, as if its elements were packed."""

    takes_views = True

    def load(self, tensor: Array) -> Array:
        return super().load(as_if_packed(tensor))


@plant("layout")
class SortsAxesWithoutSizes(PlainResize):
    """Sorts `axes` and leaves the sizes in their order."""

    def axes(self, shape: tuple[int, ...]) -> list[Axis]:
        self.spec["axes"].sort()
        return super().axes(shape)


@plant("indexing")
class FirstImageOnly(PlainResize):
    """Leaves out the batch offset when reading."""

    def load(self, tensor: Array) -> Array:
        source = super().load(tensor)
        return np.broadcast_to(source[:1], source.shape)


@plant("indexing")
class BatchAndChannelSwapped(PlainResize):
    """Numbers output planes as channel * batches + batch."""

    def store(self, result: Array) -> Array:
        return super().store(result.swapaxes(0, 1).reshape(result.shape) if result.ndim > 2 else result)


@plant("indexing")
class PlaneNumberInOneByte(PlainResize):
    """Keeps the channel number in 8 bits."""

    def load(self, tensor: Array) -> Array:
        source = super().load(tensor)
        return source[:, np.arange(source.shape[1]) % 256] if source.ndim > 2 else source


@plant("indexing")
class DepthIsNearest(PlainResize):
    """Interpolates a volume only within its slices."""

    def filter_axis(self, values: Array, axis: Axis) -> Array:
        if values.ndim == 5 and axis.number == 2:
            return self.copy(values, [axis])
        return super().filter_axis(values, axis)


@plant("indexing", types=BYTES, layouts=("NCHW",))
class RowPitchRoundedUp(PlainResize):
    """Assumes that rows of bytes are padded to a multiple of 4."""

    def load(self, tensor: Array) -> Array:
        if tensor.itemsize == 1 and self.spec["layout"] == "NCHW":
            width = tensor.shape[-1]
            tensor = np.resize(tensor, (*tensor.shape[:-1], width + -width % 4))[..., :width]
        return super().load(tensor)


@plant("tails")
class RowTailUnwritten(PlainResize):
    """Writes whole vectors of 16 only, once a row has one."""

    def store(self, result: Array) -> Array:
        result[..., result.shape[-1] // 16 * 16 or result.shape[-1] :] = 0
        return super().store(result)


@plant("tails")
class LastVectorSkipped(PlainResize):
    """Loops while x + 64 < width, and has a tail only for a remainder."""

    def store(self, result: Array) -> Array:
        if result.shape[-1] % 64 == 0:
            result[..., -64:] = 0
        return super().store(result)


@plant("tails")
class SingleLeftoverRepeats(PlainResize):
    """Unrolls by 32, and copies its neighbour into one leftover output."""

    def store(self, result: Array) -> Array:
        if result.shape[-1] % 32 == 1 < result.shape[-1]:
            result[..., -1] = result[..., -2]
        return super().store(result)


@plant("tails", types=INTEGERS)
class TailDoesNotSaturate(PlainResize):
    """Saturates in the vector body, and only casts in the scalar tail."""

    def saturate(self, whole: Array) -> Array:
        result = super().saturate(whole)
        if body := whole.shape[-1] // 16 * 16:
            result[..., body:] = whole[..., body:].astype(np.int64).astype(self.dtype)
        return result


@plant("tails", layouts=("NHWC",))
class ChannelTailRepeats(PlainResize):
    """Packs channels in eights, and fills the remainder from the last full pack."""

    def store(self, result: Array) -> Array:
        if self.spec["layout"] == "NHWC" and result.ndim > 2 and (full := result.shape[1] // 8 * 8):
            result[:, full:] = result[:, full - 8 : result.shape[1] - 8]
        return super().store(result)


@plant("tails", types=("quint8", "uint8"), layouts=("NHWC",))
class FourthChannelOpaque(PlainResize):
    """Writes 255 to the fourth channel of packed bytes."""

    def store(self, result: Array) -> Array:
        if self.spec["layout"] == "NHWC" and self.dtype == np.uint8 and result.shape[1:2] == (4,):
            result[:, 3] = 255
        return super().store(result)


@plant("size")
class TilesWithoutHalo(PlainResize):
    """Filters tiles of 512 inputs, and clamps taps at each tile's edge."""

    def taps(self, axis: Axis) -> Taps:
        index, weights = super().taps(axis)
        if axis.n <= 512:
            return index, weights
        first = index[:, index.shape[1] // 2, None] // 512 * 512
        return index.clip(first, first + 511), weights


@plant("size")
class StripRestartsOnWholeRow(PlainResize):
    """Starts each strip of 64 output rows from a whole source row."""

    def coordinates(self, axis: Axis) -> Array:
        c = super().coordinates(axis)
        if axis.number == 2:
            c[64:] -= (c % 1)[np.arange(64, axis.m) // 64 * 64]
        return c


@plant("size")
class ThreadsDropLastRows(PlainResize):
    """Splits an output of over a million elements among 16 threads, and drops the leftover rows."""

    def store(self, result: Array) -> Array:
        if result.size > 10**6 and result.ndim > 2:
            result[:, :, result.shape[2] // 16 * 16 :] = 0
        return super().store(result)


@plant("size")
class LargeInputTakesNearest(PlainResize):
    """Switches to nearest for inputs of more than 4 million elements."""

    def filter(self, values: Array, axes: list[Axis]) -> Array:
        return self.copy(values, axes) if values.size > 4 * 10**6 else super().filter(values, axes)


class _KeepsTables(PlainResize):
    def __init__(self) -> None:
        self.tables: dict[Hashable, Taps] = {}

    def key(self, axis: Axis) -> Hashable:
        return axis

    def taps(self, axis: Axis) -> Taps:
        if self.key(axis) not in self.tables:
            self.tables[self.key(axis)] = super().taps(axis)
        return self.tables[self.key(axis)]


@plant("state")
class TablesKeyedOnOutput(_KeepsTables):
    """Rebuilds its tables only when the output length changes."""

    def key(self, axis: Axis) -> Hashable:
        return axis.number, axis.m


@plant("state")
class TablesKeyedOnInput(_KeepsTables):
    """Rebuilds its tables only when the input length changes."""

    def key(self, axis: Axis) -> Hashable:
        return axis.number, axis.n


@plant("state")
class TablesKeyedOnLengths(_KeepsTables):
    """Keeps its tables while both lengths stay, though the scale changed."""

    def key(self, axis: Axis) -> Hashable:
        return axis.number, axis.n, axis.m


@plant("state")
class ScaleFromFirstCall(PlainResize):
    """Derives the scale from the sizes once, on the first call."""

    first: list[Axis] | None = None

    def axes(self, shape: tuple[int, ...]) -> list[Axis]:
        axes = super().axes(shape)
        self.first = self.first or axes
        return [replace(axis, scale=first.scale) for axis, first in zip(axes, self.first, strict=True)]


@plant("state")
class AccumulatorNotCleared(PlainResize):
    """Adds into an output buffer that is zeroed only when allocated."""

    buffer: Array | None = None

    def filter(self, values: Array, axes: list[Axis]) -> Array:
        result = super().filter(values, axes)
        reused = self.buffer is not None and self.buffer.shape == result.shape
        self.buffer = result + self.buffer if reused else result
        return self.buffer

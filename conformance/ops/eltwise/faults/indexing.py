"""Faults in which elements meet: broadcasting, layout, channels, tails, large sizes and stale state."""

import math

import numpy as np

from conformance.api import Spec
from conformance.core.tensors import Array
from conformance.ops.common.planting import Planter, as_if_packed
from conformance.ops.eltwise.faults.plain import PlainEltwise

plant = Planter("eltwise")


@plant("broadcasting")
class BroadcastByModulo(PlainEltwise):
    """Reads a smaller input at the output index modulo its size, which suits trailing axes only."""

    def align(self, array: Array) -> Array:
        if self.spec["channels"] != "same":
            return super().align(array)
        return np.resize(array, math.prod(self.shape))


@plant("broadcasting", layouts=("NCHW",))
class VectorIsPerChannel(PlainEltwise):
    """Applies a rank-1 operand along the channels whenever its length matches them."""

    def padded(self, array: Array) -> Array:
        if len(self.shape) == 4 and array.shape == (self.shape[1],):
            return array.reshape(1, -1, 1, 1)
        return super().padded(array)


@plant("broadcasting")
class EqualCountsSkipBroadcast(PlainEltwise):
    """Takes inputs with the same number of elements to have the same shape."""

    def output_shape(self, arrays: list[Array]) -> tuple[int, ...]:
        self.alike = len({array.size for array in arrays}) == 1
        return arrays[0].shape if self.alike else super().output_shape(arrays)

    def align(self, array: Array) -> Array:
        return array.flatten() if self.alike else super().align(array)


@plant("broadcasting")
class ScalarMovedSecond(PlainEltwise):
    """Has only a tensor-by-scalar loop, and swaps the operands to use it."""

    def combine(self, operands: list[Array], present: list[Array | None]) -> Array:
        first, second = (math.prod(tensor["shape"]) for tensor in self.spec["inputs"][:2])
        return super().combine(operands[::-1] if first == 1 < second else operands, present)


@plant("broadcasting")
class PerChannelIgnoresBatch(PlainEltwise):
    """Uses the first sample of an N x C x 1 x 1 operand for the whole batch."""

    def align(self, array: Array) -> Array:
        return super().align(array[:1] if array.shape[2:] == (1, 1) else array)


@plant("broadcasting")
class FiveAxesOfStrides(PlainEltwise):
    """Keeps strides for five axes, so the outermost of six never advances."""

    def align(self, array: Array) -> Array:
        return super().align(array[:1] if array.ndim == 6 else array)


@plant("broadcasting")
class ScalarGainsAnAxis(PlainEltwise):
    """Returns shape [1] for rank-0 inputs."""

    def store(self, values: Array) -> Array:
        return np.atleast_1d(super().store(values))


@plant("layout", layouts=("NHWC",))
class ChannelsLastOperandMisread(PlainEltwise):
    """Walks a per-channel operand as if a channels-last output were channels-first."""

    def align(self, array: Array) -> Array:
        aligned = super().align(array)
        if self.spec["layout"] == "NHWC" and array.ndim == 4 and array.size == array.shape[1]:
            batch, channels, height, width = self.shape
            return aligned.reshape(batch, height, width, channels).transpose(0, 3, 1, 2).flatten()
        return aligned


@plant("layout")
class IgnoresStrides(PlainEltwise):
    """Reads a view from its address on, as if its elements were packed."""

    takes_views = True

    def load(self, array: Array) -> Array:
        return super().load(as_if_packed(array))


@plant("layout")
class NoGapsMeansPacked(PlainEltwise):
    """Copies a view that has gaps, and takes any other, transposed or expanded, for a packed array."""

    takes_views = True

    def load(self, array: Array) -> Array:
        low, high = np.lib.array_utils.byte_bounds(array.view(f"u{array.itemsize}"))
        return super().load(array if high - low > array.nbytes else as_if_packed(array))


@plant("layout")
class ConstantNotTransposed(PlainEltwise):
    """Embeds a constant in reverse axis order, as column-major storage holds it."""

    def decode(self, values: Array, position: int) -> Array:
        tensor = self.spec["inputs"][position]
        if tensor.get("constant") and tuple(tensor["shape"]) == self.shape:
            values = values.reshape(self.shape).T.flatten()
        return super().decode(values, position)


@plant("indexing")
class MissingChannelIsZero(PlainEltwise):
    """Pads a narrower input with zeros, which is right for sums only."""

    def combine(self, operands: list[Array], present: list[Array | None]) -> Array:
        pairs = zip(operands, present, strict=True)
        filled = [operand if where is None else np.where(where, operand, 0) for operand, where in pairs]
        return super().combine(filled, [None] * len(filled))


@plant("indexing")
class SingleChannelBroadcasts(PlainEltwise):
    """Broadcasts a one-channel input although the channel mode says to skip it."""

    def presence(self, array: Array) -> Array | None:
        return None if array.shape[1:2] == (1,) else super().presence(array)


@plant("indexing")
class CutInputKeepsOutputStride(PlainEltwise):
    """Steps through the batch of a wider input by the output's channel count."""

    def align(self, array: Array) -> Array:
        if array.ndim > 1 and self.spec["channels"] != "same" and array.size > math.prod(self.shape):
            return array.flatten()[: math.prod(self.shape)]
        return super().align(array)


@plant("indexing")
class WeightsStayWhenInputsSort(PlainEltwise):
    """Sorts the inputs by channel count and leaves the coefficients in their old order."""

    def accumulate(self, operands: list[Array], present: list[Array | None]) -> Array:
        order = np.argsort([0 if where is None else -where.sum() for where in present], kind="stable")
        return super().accumulate([operands[i] for i in order], [present[i] for i in order])


@plant("indexing")
class SecondInputRepeated(PlainEltwise):
    """Binds the second input's buffer for every later input."""

    def combine(self, operands: list[Array], present: list[Array | None]) -> Array:
        return super().combine(operands[:1] + operands[1:2] * (len(operands) - 1), present)


@plant("indexing")
class EightInputsAtMost(PlainEltwise):
    """Has a table of eight input pointers, and drops the rest."""

    def combine(self, operands: list[Array], present: list[Array | None]) -> Array:
        self.weights = self.weights[:8]
        return super().combine(operands[:8], present[:8])


@plant("tails")
class TailNeverWritten(PlainEltwise):
    """Writes whole vectors of 8 and, after at least one, forgets the remainder."""

    def store(self, values: Array) -> Array:
        values[values.size // 8 * 8 or values.size :] = 0
        return super().store(values)


@plant("tails")
class OverlappingTailInPlace(PlainEltwise):
    """Finishes with a vector that overlaps the last one, in place, so the overlap is computed twice."""

    def step(self, a: Array, b: Array) -> Array:
        once = super().step(a, b)
        if a.size > 16 and a.size % 16 and once.dtype == a.dtype:
            overlap = slice(a.size - 16, a.size // 16 * 16)
            once[overlap] = super().step(once[overlap], b[overlap])
        return once


@plant("tails")
class TailSkipsActivation(PlainEltwise):
    """Fuses the activation into the vector loop and not into the scalar tail."""

    def activate(self, values: Array) -> Array:
        body = values.size // 16 * 16
        return np.concatenate([super().activate(values[:body]), values[body:]])


@plant("tails")
class LastChannelBlockLost(PlainEltwise):
    """Packs channels in blocks of 16 and rounds the number of blocks down."""

    def store(self, values: Array) -> Array:
        if len(self.shape) == 4 and self.shape[1] > 16:
            values.reshape(self.shape)[:, self.shape[1] // 16 * 16 :] = 0
        return super().store(values)


@plant("size")
class SixteenBitIndex(PlainEltwise):
    """Reads its inputs through a 16-bit index."""

    def align(self, array: Array) -> Array:
        aligned = super().align(array)
        return np.resize(aligned[: 2**16], aligned.size)


@plant("size")
class ThreadSplitDropsRemainder(PlainEltwise):
    """Splits a million elements or more evenly over four threads and loses what is left over."""

    def store(self, values: Array) -> Array:
        if values.size >= 2**20:
            values[values.size // 4 * 4 :] = 0
        return super().store(values)


@plant("size")
class GridRowLimit(PlainEltwise):
    """Launches one work-group per row, and at most 65,535 of them."""

    def store(self, values: Array) -> Array:
        values[65535 * math.prod(self.shape[-1:]) :] = 0
        return super().store(values)


@plant("state")
class ShapeKeptFromFirstCall(PlainEltwise):
    """Sizes its output on the first call of an instance and only ever grows it."""

    kept: tuple[int, ...] | None = None

    def read(self, spec: Spec) -> Spec:
        # An instance stands for one layer, which only a case with earlier steps runs again.
        self.kept = self.kept if "before" in spec else None
        return spec

    def store(self, values: Array) -> Array:
        if self.kept and math.prod(self.kept) > values.size:
            return np.resize(values, self.kept)
        self.kept = self.shape
        return super().store(values)


@plant("state")
class AccumulatorNotCleared(PlainEltwise):
    """Adds into an output buffer that is zero only the first time."""

    previous: Array | None = None

    def combine(self, operands: list[Array], present: list[Array | None]) -> Array:
        result = super().combine(operands, present)
        reused = "before" in self.spec and self.operation == "sum"
        if reused and self.previous is not None and self.previous.shape == result.shape:
            result = result + self.previous
        self.previous = result
        return result

"""Faults in coordinates, taps and borders."""

from dataclasses import replace
from typing import Any

import numpy as np

from conformance.core.tensors import Array
from conformance.ops.common.planting import Planter
from conformance.ops.resize.faults.plain import Axis, PlainResize, Taps

plant = Planter("resize")


@plant("coordinates")
class SwappedScales(PlainResize):
    """Uses the height's scale for the width, and the width's for the height."""

    def axes(self, shape: tuple[int, ...]) -> list[Axis]:
        axes = super().axes(shape)
        return [replace(axis, scale=other.scale) for axis, other in zip(axes, axes[::-1], strict=True)]


@plant("coordinates")
class SameLengthCopies(PlainResize):
    """Skips an axis whose length stays, though its scale is not 1."""

    def filter_axis(self, values: Array, axis: Axis) -> Array:
        skips = axis.n == axis.m and self.mode == "linear" and not axis.roi
        return values if skips else super().filter_axis(values, axis)


@plant("coordinates")
class SameSizeSkipsBlur(PlainResize):
    """Copies at a scale of 1, which is wrong for a kernel that does not interpolate."""

    def filter_axis(self, values: Array, axis: Axis) -> Array:
        return values if axis.scale == 1 and not axis.roi else super().filter_axis(values, axis)


@plant("coordinates")
class DoubleLengthShortcut(PlainResize):
    """Takes its 2x path whenever the length doubles, whatever the scale."""

    def axes(self, shape: tuple[int, ...]) -> list[Axis]:
        return [replace(axis, scale=2) if axis.m == 2 * axis.n else axis for axis in super().axes(shape)]


@plant("coordinates")
class DoublePathIgnoresCorners(PlainResize):
    """Has a 2x path that forgets align_corners."""

    def step(self, axis: Axis) -> Any:
        return self.real(0.5) if axis.scale == 2 else super().step(axis)


@plant("coordinates")
class CornersDivideByZero(PlainResize):
    """Divides by m - 1 when the output length is 1."""

    def filter_axis(self, values: Array, axis: Axis) -> Array:
        broken = axis.m == 1 and self.spec["coordinates"] == "align_corners"
        return np.asarray(super().filter_axis(values, axis) * self.real(np.nan if broken else 1))


@plant("coordinates")
class CornersUseScale(PlainResize):
    """Aligns corners to the unrounded n * scale, not to the output length."""

    def step(self, axis: Axis) -> Any:
        if self.spec["coordinates"] == "align_corners" and axis.m > 1:
            return self.real((axis.n - 1) / (axis.n * axis.scale - 1))
        return super().step(axis)


@plant("coordinates")
class AccumulatedCoordinate(PlainResize):
    """Adds the step up along the row in float32, so rounding drifts."""

    def stepped(self, axis: Axis, x: Array, shift: float) -> Array:
        steps = np.full(axis.m, self.step(axis))
        steps[0] = x[0] * self.step(axis) + self.real(shift)
        return np.cumsum(steps)


@plant("coordinates")
class SixteenBitStep(PlainResize):
    """Holds the step in 16.16 fixed point."""

    def step(self, axis: Axis) -> Any:
        return np.rint(super().step(axis) * 65536) / 65536


@plant("coordinates")
class NearestEpsilon(PlainResize):
    """Adds 0.001 before picking the index, to be safe."""

    def pick(self, c: Array) -> Array:
        return super().pick(c + 1e-3 * (self.spec["rounding"] == "floor"))


@plant("coordinates")
class RoiInterleaved(PlainResize):
    """Reads the roi as start, end, start, end."""

    def axes(self, shape: tuple[int, ...]) -> list[Axis]:
        if roi := self.spec["roi"]:
            self.spec["roi"] = roi[::2] + roi[1::2]
        return super().axes(shape)


@plant("coordinates")
class CropOfOneTakesStart(PlainResize):
    """Samples the start of the roi, not its middle, for an output length of 1."""

    def coordinates(self, axis: Axis) -> Array:
        if axis.roi and axis.m == 1:
            axis = replace(axis, roi=(axis.roi[0], axis.roi[0]))
        return super().coordinates(axis)


@plant("rounding")
class NearestHalfToEven(PlainResize):
    """Picks the index with rint."""

    def pick(self, c: Array) -> Array:
        return np.rint(c).astype(np.int64) if "prefer" in self.spec["rounding"] else super().pick(c)


@plant("rounding")
class CeilAddsOne(PlainResize):
    """Computes ceil as floor plus 1, which is wrong on whole coordinates."""

    def pick(self, c: Array) -> Array:
        return np.floor(c).astype(np.int64) + 1 if self.spec["rounding"] == "ceil" else super().pick(c)


@plant("borders")
class NegativeCoordinateMirrored(PlainResize):
    """Takes the fraction of a negative coordinate without its sign."""

    def coordinates(self, axis: Axis) -> Array:
        c = super().coordinates(axis)
        return c if axis.roi else np.abs(c)


@plant("borders")
class CubicClampsCoordinate(PlainResize):
    """Clamps the coordinate at 0 for cubic, as is right for linear."""

    def coordinates(self, axis: Axis) -> Array:
        c = super().coordinates(axis)
        return np.maximum(c, 0) if self.mode == "cubic" and not axis.roi else c


@plant("borders")
class EdgeWraps(PlainResize):
    """Reads the start of the row for a tap past its end."""

    def clamp(self, axis: Axis, index: Array) -> Array:
        return np.maximum(index, 0) % axis.n


@plant("borders")
class EdgeReflects(PlainResize):
    """Mirrors at the edge, which differs from the second tap outside."""

    def clamp(self, axis: Axis, index: Array) -> Array:
        mirrored = np.where(index < 0, -1 - index, np.where(index >= axis.n, 2 * axis.n - 1 - index, index))
        return super().clamp(axis, mirrored)


@plant("borders")
class ClampsToOutputLength(PlainResize):
    """Also clamps source indices by the output length."""

    def clamp(self, axis: Axis, index: Array) -> Array:
        return np.minimum(super().clamp(axis, index), axis.m - 1)


@plant("borders")
class ExcludeWithoutRenormalising(PlainResize):
    """Drops outside taps after dividing by the sum."""

    def taps(self, axis: Axis) -> Taps:
        if self.spec["border"] != "exclude" or self.mode == "area":
            return super().taps(axis)
        index, weights = self.kernel_taps(axis)
        return index, self.normalised(weights) * ((index >= 0) & (index < axis.n))


@plant("borders")
class RoiEdgeIsOutside(PlainResize):
    """Fills outputs that lie exactly on the first element."""

    def outside(self, axis: Axis) -> Array:
        return np.asarray(super().outside(axis) | (self.coordinates(axis) == 0))


@plant("borders")
class RoiFillsOnlyPastPixel(PlainResize):
    """Compares the coordinate with n, not n - 1."""

    def outside(self, axis: Axis) -> Array:
        return np.asarray(super().outside(axis) & ((c := self.coordinates(axis)) < 0) | (c >= axis.n))


@plant("filter")
class LanczosNotNormalised(PlainResize):
    """Trusts the Lanczos weights to sum to 1."""

    def normalised(self, weights: Array) -> Array:
        trusted = self.mode == "lanczos" and self.spec["border"] == "replicate" and not self.spec["antialias"]
        return weights if trusted else super().normalised(weights)


@plant("filter")
class AntialiasNarrowsUpscale(PlainResize):
    """Scales the kernel when enlarging too."""

    def stretch(self, axis: Axis) -> Any:
        return self.real(max(1 / axis.scale, 0.6) if self.spec["antialias"] else 1)


@plant("filter")
class AntialiasByCornerStep(PlainResize):
    """Widens the kernel by the align_corners step, not by 1 / scale."""

    def stretch(self, axis: Axis) -> Any:
        return self.real(max(self.step(axis), 1) if self.spec["antialias"] else 1)


@plant("filter")
class AntialiasWholeStretch(PlainResize):
    """Rounds the kernel's widening to a whole number."""

    def stretch(self, axis: Axis) -> Any:
        return np.rint(super().stretch(axis))


@plant("filter")
class AreaWholePixels(PlainResize):
    """Gives partly covered pixels their full weight."""

    def area_taps(self, axis: Axis) -> Taps:
        index, weights = super().area_taps(axis)
        return index, weights > 1e-4


@plant("filter")
class AdaptiveFloorsEnd(PlainResize):
    """Rounds the end of an adaptive window down."""

    def adaptive_taps(self, axis: Axis) -> Taps:
        index, _ = super().adaptive_taps(axis)
        stop = (np.arange(axis.m)[:, None] + 1) * axis.n // axis.m
        return index, index < np.maximum(stop, index[:, :1] + 1)


@plant("filter")
class GaussianNotCutOff(PlainResize):
    """Runs the Gaussian out to a distance of 2."""

    def radius(self) -> float:
        return 2 if self.mode == "gaussian" else super().radius()


@plant("size")
class SixtyFourTapLimit(PlainResize):
    """Keeps weights in an array of 64."""

    def normalised(self, weights: Array) -> Array:
        return super().normalised(weights * (np.arange(weights.shape[1]) < 64))


@plant("size")
class SixteenBitIndex(PlainResize):
    """Stores source indices as uint16."""

    def clamp(self, axis: Axis, index: Array) -> Array:
        return super().clamp(axis, index) % 65536


@plant("size")
class ProductOverflows(PlainResize):
    """Computes the nearest index as x * n / m in int32."""

    def coordinates(self, axis: Axis) -> Array:
        if self.mode == "nearest" and self.spec["coordinates"] == "asymmetric" and axis.n * axis.m >= 2**31:
            return np.asarray(np.arange(axis.m, dtype=np.int32) * np.int32(axis.n) / axis.m)
        return super().coordinates(axis)

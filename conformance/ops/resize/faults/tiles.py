"""Faults of accelerators in where they sample: tiles, narrow coordinates and fast paths."""

from fractions import Fraction
from typing import Any

import numpy as np

from conformance.core.op.slices import QUANTIZED
from conformance.core.tensors import Array
from conformance.ops.common import blocks
from conformance.ops.common.common_core import CORE_MODES, CORE_RULES
from conformance.ops.common.planting import Planter, every
from conformance.ops.resize.faults.plain import Axis, PlainResize, Taps

plant = Planter("resize", core=CORE_MODES)
blocks.plant_all(plant, PlainResize)

_SPATIAL = ("rows", "columns")
_RATIOS = {
    "double": Fraction(2),
    "triple": Fraction(3),
    "quadruple": Fraction(4),
    "eightfold": Fraction(8),
    "half": Fraction(1, 2),
    "quarter": Fraction(1, 4),
    "same": Fraction(1),
}


class _OnOneAxis(PlainResize):
    axis: str

    def affects(self, axis: Axis) -> bool:
        return axis.number == blocks.AXES.index(self.axis)


@plant("tiles", every(axis=_SPATIAL, size=[8, 32, 128, 512]), core=("linear",))
class HaloMissing(_OnOneAxis):
    """Loads the input in tiles of {size} {axis}, and clamps each output's taps to one tile."""

    size: int

    def taps(self, axis: Axis) -> Taps:
        index, weights = super().taps(axis)
        if not self.affects(axis):
            return index, weights
        start = index[:, :1].clip(0) // self.size * self.size
        return np.minimum(index, start + self.size - 1), weights


@plant("tiles", every(axis=_SPATIAL, size=[16, 64, 256, 1024]))
class PhaseRestarted(_OnOneAxis):
    """Starts each tile of {size} output {axis} at a whole input element, with the phase of the first tile."""

    size: int

    def coordinates(self, axis: Axis) -> Array:
        c = super().coordinates(axis)
        if not self.affects(axis):
            return c
        tile, within = np.divmod(np.arange(axis.m), self.size)
        return np.asarray(c[within] + np.floor(c[tile * self.size] - c[0]))


@plant("narrow index", [*every(axis=_SPATIAL, bits=[8, 11, 12]), *every(axis=["columns"], bits=[15, 16])])
class NarrowCoordinate(_OnOneAxis):
    """Holds the index of the input's {axis} in {bits} bits."""

    bits: int

    def clamp(self, axis: Axis, index: Array) -> Array:
        index = super().clamp(axis, index)
        return index % 2**self.bits if self.affects(axis) else index


@plant("narrow index", every(bits=[8, 12]))
class NarrowStep(PlainResize):
    """Truncates the step to {bits} fractional bits."""

    bits: int

    def step(self, axis: Axis) -> Any:
        return np.floor(super().step(axis) * 2**self.bits) / 2**self.bits


class _FastPath(PlainResize):
    ratio: str
    rule: str | None = None
    """The coordinate rule that has the path; None for all."""

    def axes(self, shape: tuple[int, ...]) -> list[Axis]:
        axes = super().axes(shape)
        has_ratio = all(Fraction(axis.m, axis.n) == _RATIOS[self.ratio] for axis in axes)
        self.fast = has_ratio and self.rule in (None, self.spec["coordinates"])
        return axes


@plant("fast path", every(ratio=list(_RATIOS), rule=CORE_RULES))
class FastPathEndsShort(_FastPath):
    """Its path for {ratio} size with {rule} takes the last output column one input too early."""

    def coordinates(self, axis: Axis) -> Array:
        c = super().coordinates(axis)
        if self.fast and axis.number == 3:
            c[-1] = min(c[-1], axis.n - 1) - 1
        return c


@plant("fast path", every(ratio=["double", "quadruple", "half"], rule=CORE_RULES), core=("linear",))
class FastPathHasOtherPhase(_FastPath):
    """Its path for {ratio} size with {rule} has the constants of another rule."""

    def filter(self, values: Array, axes: list[Axis]) -> Array:
        if self.fast:
            self.spec["coordinates"] = "asymmetric" if self.rule == "half_pixel" else "half_pixel"
        return super().filter(values, axes)


@plant("fast path", every(ratio=["same", "double", "half"]), types=QUANTIZED)
class FastPathKeepsCodes(_FastPath):
    """Its path for {ratio} size does not requantize."""

    def convert(self, values: Array) -> Array:
        if self.fast and "output_quant" in self.spec:
            self.spec["output_quant"] = self.spec["inputs"][0]["quant"]
        return super().convert(values)


@plant("fast path", every(axis=_SPATIAL))
class FastPathChecksOneAxis(_OnOneAxis):
    """Steps by a half on both axes as soon as the {axis} double."""

    def axes(self, shape: tuple[int, ...]) -> list[Axis]:
        axes = super().axes(shape)
        self.doubles = any(self.affects(axis) and axis.scale == 2 for axis in axes)
        return axes

    def step(self, axis: Axis) -> Any:
        return self.real(0.5) if self.doubles and not self.affects(axis) else super().step(axis)

"""Faults of accelerators in which elements meet: tiles, narrow indices and broadcast paths."""

import math

import numpy as np

from conformance.api import Spec
from conformance.core.op.slices import QUANTIZED
from conformance.core.tensors import Array
from conformance.ops.common import blocks
from conformance.ops.common.common_core import CORE_OPERATIONS
from conformance.ops.common.planting import Planter, every
from conformance.ops.eltwise.faults.plain import PlainEltwise

plant = Planter("eltwise", core=CORE_OPERATIONS)
blocks.plant_all(plant, PlainEltwise)


@plant("broadcasting", every(size=[16, 256]))
class ChannelOperandRestarts(PlainEltwise):
    """Reads a per-channel operand from its start for each block of {size} channels."""

    size: int

    def align(self, array: Array) -> Array:
        if array.shape[2:] == (1, 1) != self.shape[2:]:
            array = array[:, np.arange(array.shape[1]) % self.size]
        return super().align(array)


@plant("broadcasting", every(axis=["rows", "columns"], size=[32]))
class BroadcastOperandRestarts(PlainEltwise):
    """Reads a broadcast operand from its start for each tile of {size} {axis}."""

    axis: str
    size: int

    def align(self, array: Array) -> Array:
        if array.ndim == len(blocks.AXES) and array.shape != self.shape:
            number = blocks.AXES.index(self.axis)
            array = array.take(np.arange(array.shape[number]) % self.size, number)
        return super().align(array)


@plant("broadcasting", every(position=[0, 1]))
class ScalarFillsOneVector(PlainEltwise):
    """Repeats a single element at input {position} over one vector of 64, and reads zeros after that."""

    position: int

    def decode(self, values: Array, position: int) -> Array:
        if position == self.position and math.prod(self.spec["inputs"][position]["shape"]) == 1:
            values[64:] = 0
        return super().decode(values, position)


@plant("broadcasting")
class SmallFirstOperandIsScalar(PlainEltwise):
    """Has one loop for a first operand that is broadcast, which repeats its first element."""

    def decode(self, values: Array, position: int) -> Array:
        if position == 0 and math.prod(self.spec["inputs"][0]["shape"]) < values.size:
            values[:] = values[0]
        return super().decode(values, position)


@plant("broadcasting", types=QUANTIZED, core=("sum", "sub"))
class SwapForgetsQuantization(PlainEltwise):
    """Moves a smaller first operand to second place, and leaves its quantization behind."""

    def read(self, spec: Spec) -> Spec:
        first, second = spec["inputs"][:2]
        if "quant" in first and math.prod(first["shape"]) < math.prod(second["shape"]):
            first["quant"], second["quant"] = second["quant"], first["quant"]
        return spec


@plant("broadcasting", types=QUANTIZED, core=("sum", "sub", "prod"))
class ScalarTakesOtherScale(PlainEltwise):
    """Folds a single second element into a bias with the first input's scale."""

    def read(self, spec: Spec) -> Spec:
        first, second = spec["inputs"][:2]
        if "quant" in first and math.prod(second["shape"]) == 1:
            second["quant"]["scale"] = first["quant"]["scale"]
        return spec

"""Faults in how an accelerator tiles and addresses its tensors. Any op with inputs can have these."""

from typing import Any

import numpy as np

from conformance.api import CaseView, Plugin
from conformance.core.tensors import Array, to_channels_first
from conformance.ops.common.planting import Planter, every

AXES = ("images", "channels", "rows", "columns")


class _Accelerator:
    """A correct backend whose inputs or output are spoiled in memory."""

    plain: type[Plugin]

    def run(self, case: CaseView, inputs: list[Array]) -> Array:
        self.layout = case.to_dict()["layout"]
        output = np.array(self.plain().run(case, [self.read(tensor) for tensor in inputs]), order="C")
        self.spoil(output)
        return output

    def read(self, tensor: Array) -> Array:
        return tensor

    def spoil(self, output: Array) -> None:
        """Changes the output in place."""


class _AlongAxis(_Accelerator):
    axis: str
    """One of `AXES`, or "elements" for the whole tensor in the order of its memory."""

    def spoil(self, output: Array) -> None:
        if self.axis == "elements":
            self.spoil_line(output.reshape(-1))
        elif output.ndim == len(AXES):
            self.spoil_line(to_channels_first(output, self.layout).swapaxes(0, AXES.index(self.axis)))

    def spoil_line(self, line: Array) -> None:
        """Changes a view of the output that has the axis first."""
        raise NotImplementedError


class PartialTileDropped(_AlongAxis):
    """Rounds the number of tiles of {size} {axis} down."""

    size: int

    def spoil_line(self, line: Array) -> None:
        if len(line) > self.size:
            line[len(line) // self.size * self.size :] = 0


class PartialTileStale(_AlongAxis):
    """Writes the tile before it in place of a last tile of under {size} {axis}."""

    size: int

    def spoil_line(self, line: Array) -> None:
        if len(line) > self.size:
            start = len(line) // self.size * self.size
            line[start:] = line[start - self.size : len(line) - self.size]


class WholeTileDropped(_AlongAxis):
    """Takes the remainder for the length of the last tile of {size} {axis}, even where it is 0."""

    size: int

    def spoil_line(self, line: Array) -> None:
        if len(line) % self.size == 0:
            line[-self.size :] = 0


class NarrowCount(_AlongAxis):
    """Holds the number of {axis} in {bits} bits."""

    bits: int

    def spoil_line(self, line: Array) -> None:
        line[len(line) % 2**self.bits :] = 0


class NarrowReadOffset(_Accelerator):
    """Holds the offset into an input in {bits} bits."""

    bits: int

    def read(self, tensor: Array) -> Array:
        return np.resize(tensor.ravel()[: 2**self.bits], tensor.shape)


class PaddingLeaks(_Accelerator):
    """Stores whole blocks of {size} along the innermost axis, so a padding lane lands on the next line."""

    size: int

    def spoil(self, output: Array) -> None:
        if output.ndim and output.shape[-1] > self.size and output.shape[-1] % self.size:
            output.reshape(-1, output.shape[-1])[1:, 0] = 0


class PitchTakenAsPadded(_Accelerator):
    """Reads an innermost axis of more than {size} as if it were padded to a multiple of that."""

    size: int

    def read(self, tensor: Array) -> Array:
        if not tensor.ndim or (length := tensor.shape[-1]) <= self.size:
            return tensor
        return np.resize(tensor, (*tensor.shape[:-1], length + -length % self.size))[..., :length]


def plant_all(plant: Planter, plain: type[Plugin]) -> None:
    """Plants the faults of this module in one op's correct backend."""
    tiles = [
        *every(axis=["images"], size=[2]),
        *every(axis=["channels"], size=[4, 16, 64]),
        *every(axis=["rows", "columns"], size=[8, 128]),
        *every(axis=["elements"], size=[64, 4096]),
    ]
    whole_tiles = [*every(axis=["channels"], size=[8, 64]), *every(axis=["columns", "elements"], size=[32])]
    counts = [*every(axis=AXES[1:], bits=[8]), *every(axis=["elements"], bits=[12, 16])]

    def in_op(backend: type[_Accelerator]) -> Any:
        return type(backend.__name__, (backend,), {"plain": plain, "__doc__": backend.__doc__})

    plant("tiles", tiles)(in_op(PartialTileDropped))
    plant("tiles", tiles)(in_op(PartialTileStale))
    plant("tiles", whole_tiles)(in_op(WholeTileDropped))
    plant("tiles", every(size=[4, 32]))(in_op(PaddingLeaks))
    plant("tiles", every(size=[8, 64]))(in_op(PitchTakenAsPadded))
    plant("narrow index", counts)(in_op(NarrowCount))
    plant("narrow index", every(bits=[11, 15, 16]))(in_op(NarrowReadOffset))

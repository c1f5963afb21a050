"""Smaller eltwise cases: the part of each input that meets at the worst element."""

from collections.abc import Iterator
from typing import cast

from conformance.core.judging.failure import Failure
from conformance.core.op.move import Move
from conformance.core.tensors import Array
from conformance.ops.common.moves import cut, holding_all, windows, worst_index
from conformance.reference.eltwise.spec import EltwiseSpec


def _window(x: Array, axis: int, window: slice) -> Array:
    """`axis` counts from the end, as broadcasting does."""
    return x if -axis > x.ndim or x.shape[axis] == 1 else cut(x, axis % x.ndim, window)


def moves(failure: Failure) -> Iterator[Move]:
    arrays, spec = failure.trial.inputs, cast(EltwiseSpec, failure.trial.spec)
    shape, worst = failure.trial.case.output_shape(), worst_index(failure)
    axes = range(-len(shape), 0)
    for reach in (1, 3):
        near = arrays
        for axis in axes:
            start = max(worst[axis] - reach + 1, 0)
            near = [_window(x, axis, slice(start, start + reach)) for x in near]
        yield {"inputs": holding_all(failure, near)}
    tensors = holding_all(failure, arrays)
    yield {"inputs": holding_all(failure, [x.ravel() for x in arrays])}
    if len(arrays) > 2:
        for position in range(len(arrays)):
            coeff = spec["coeff"] and spec["coeff"][:position] + spec["coeff"][position + 1 :]
            yield {"inputs": tensors[:position] + tensors[position + 1 :], "coeff": coeff}
    for axis in axes:
        for window in windows(shape[axis], worst[axis]):
            yield {"inputs": holding_all(failure, [_window(x, axis, window) for x in arrays])}
    for axis in axes:
        if shape[axis] == 1 and len(shape) > 1:
            yield {
                "inputs": holding_all(failure, [x.squeeze(axis) if -axis <= x.ndim else x for x in arrays])
            }

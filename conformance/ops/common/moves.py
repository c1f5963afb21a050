"""Ways to make any case simpler. Each op has more of its own."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from conformance.core.judging.failure import Failure
from conformance.core.op.move import Move
from conformance.core.schema.inputs import Input
from conformance.core.tensors import Array

LISTED_ELEMENTS = 256
_KEPT = ("name", "op", "inputs", "seed")


def shortest(array: Array) -> list[float]:
    """The flat values, each with no more digits than its type needs."""
    if array.dtype.kind in "iub":
        return list(array.ravel().tolist())
    wide = array.astype(np.float32) if array.dtype.name == "bfloat16" else array
    with np.errstate(all="ignore"):
        brief = np.array([float(str(value)) for value in wide.flat])
        # Text goes to float64 first, and rounding twice can miss.
        return list(np.where(brief.astype(wide.dtype) == wide.ravel(), brief, wide.ravel()).tolist())


def holding(tensor: Input, array: Array) -> dict[str, Any]:
    """An input of this array's shape: with its values if they are few, else with the fill that it had."""
    source = (
        {"values": shortest(array)}
        if array.size <= LISTED_ELEMENTS
        else tensor.model_dump(include={"fill", "range"})
    )
    return tensor.without_values() | {"shape": list(array.shape)} | source


def holding_all(failure: Failure, arrays: Sequence[Array]) -> list[dict[str, Any]]:
    return [holding(tensor, x) for tensor, x in zip(failure.trial.case.inputs, arrays, strict=True)]


def worst_index(failure: Failure) -> list[int]:
    """The channels-first index of the worst element, or of the first if no single one is to blame."""
    if failure.judgement and failure.judgement.worst:
        return failure.judgement.worst[0]["index"]
    return [0] * len(failure.trial.case.output_shape())


def shorter(length: int) -> list[int]:
    """Shorter lengths to try, the shortest first. Taking whole vectors off keeps a tail a tail."""
    lengths = [1, 2, 3, 4, length // 16, length // 2, length * 3 // 4, length - 64, length - 16, length - 1]
    return sorted({shorter for shorter in lengths if 0 < shorter < length})


def windows(length: int, index: int) -> Iterator[slice]:
    """Shorter runs that hold the index, or start at 0."""
    for kept in shorter(length):
        start = min(max(index - kept + 1, 0), length - kept)
        yield slice(start, start + kept)
        if start:
            yield slice(kept)


def cut(array: Array, axis: int, window: slice) -> Array:
    return array[(slice(None),) * axis + (window,)]


def fewer_keys(failure: Failure) -> Iterator[Move]:
    case = failure.trial.case
    entry = case.to_entry()
    yield from ({key: None} for key in entry if key not in _KEPT)
    for step in range(len(case.before)):
        yield {"before": case.before[:step] + case.before[step + 1 :]}
    tensors = entry.get("inputs", [])
    yield {"inputs": [tensor | {"view": None, "along": None} for tensor in tensors]}
    for key in ("constant", "dtype", "quant", "range"):
        plain = [{own: value for own, value in tensor.items() if own != key} for tensor in tensors]
        yield {"inputs": plain} | ({"output_quant": None} if key == "quant" else {})


def plainer_values(failure: Failure) -> Iterator[Move]:
    arrays = failure.trial.inputs
    tensors = holding_all(failure, arrays)
    yield {"inputs": tensors}
    for position, (tensor, x) in enumerate(zip(failure.trial.case.inputs, arrays, strict=True)):
        if x.size > LISTED_ELEMENTS:
            # These compress to almost nothing in a script.
            simpler = [tensor.without_values() | {"fill": fill} for fill in ("flat", "checker", "ramp")]
        else:
            simpler = [
                holding(tensor, plain.astype(x.dtype).reshape(x.shape)) for plain in _plainer(x.ravel())
            ]
        yield from ({"inputs": [*tensors[:position], one, *tensors[position + 1 :]]} for one in simpler)


def _plainer(values: Array) -> Iterator[Array]:
    places = np.arange(values.size)
    yield places
    yield places % 12 * 10
    if values.dtype.kind not in "iub":
        yield from (np.round(values.astype(np.float64), digits) for digits in (0, 1, 2, 4))
    for length in dict.fromkeys(max(values.size // parts, 1) for parts in (1, 2, 4, 16)):
        for start in range(0, values.size, length):
            yield np.where((start <= places) & (places < start + length), np.zeros_like(values), values)

"""Smaller prior-box cases: fewer cells, fewer boxes, rounder numbers."""

from collections.abc import Iterator

from conformance.core.judging.failure import Failure
from conformance.core.op.move import Move
from conformance.ops.common.moves import shorter

_PAIRED = (
    ("min_size", "max_size"),
    ("width", "height"),
    ("offset_h", "offset_w"),
    ("fixed_size", "density"),
    ("aspect_ratio",),
    ("fixed_ratio",),
)


def moves(failure: Failure) -> Iterator[Move]:
    spec = failure.trial.spec
    for key in ("feature", "image"):
        height, width = spec[key]
        yield from ({key: [length, width]} for length in shorter(height))
        yield from ({key: [height, length]} for length in shorter(width))
    yield {"flip": False}
    for keys in _PAIRED:
        given = [key for key in keys if spec.get(key)]
        yield dict.fromkeys(given)
        for place in range(len(spec.get(keys[0], ()))):
            yield {key: spec[key][:place] + spec[key][place + 1 :] for key in given}
        for key in given:
            yield from ({key: [round(value, digits) for value in spec[key]]} for digits in (0, 1))

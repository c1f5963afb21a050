"""The shapes at which a dynamic model is traced. They differ from those that it runs at."""

from collections.abc import Iterable, Sequence

from conformance.api import Spec
from conformance.backends._paths.operands import Operand

# By axis, from the last. Cases that differ only in their lengths then share one model.
_USUAL_LENGTHS = (13, 11, 7, 5, 3)
# Beyond these scales the usual lengths would give an output that is one long, or huge.
_LEAST_SCALE, _GREATEST_SCALE = 0.3, 8


def opened(
    spec: Spec, operands: Sequence[Operand], constants: Iterable[Sequence[int]], channel_axis: int
) -> list[Operand]:
    """The operands with each axis open and of another length, as far as the call allows.

    A length of 1 stays, since it may be broadcast, and so does one that a constant must match. A resize keeps
    its channels, as the models that people export do.
    """
    fixed = {axis for shape in constants for axis in range(-len(shape), 0) if shape[axis] > 1}
    traced = []
    for shape, dtype, _ in operands:
        rank = len(shape)
        channels = channel_axis % rank if spec["op"] == "resize" else None
        axes = [axis for axis in range(rank) if shape[axis] > 1 and axis - rank not in fixed]
        axes = [axis for axis in axes if axis != channels]
        lengths = [
            _other_length(spec, length, rank - 1 - axis) if axis in axes else length
            for axis, length in enumerate(shape)
        ]
        traced.append(Operand(tuple(lengths), dtype, tuple(axes)))
    return traced


def _other_length(spec: Spec, length: int, place_from_end: int) -> int:
    """Neither the axis's own length nor the output's, at which a resize would be traced as a copy."""
    is_usual = all(_LEAST_SCALE <= scale <= _GREATEST_SCALE for scale in spec.get("scale") or ())
    other = _USUAL_LENGTHS[min(place_from_end, len(_USUAL_LENGTHS) - 1)] if is_usual else length
    while other == length or other in (spec.get("size") or ()):
        other += 1
    return other

"""Conventions that any op can get wrong: how tensors lie in memory, and their types."""

from collections.abc import Callable, Sequence

from conformance.core.judging.trial import Trial
from conformance.core.op.clues import Clue, behaves, matches
from conformance.core.op.observation import Observation
from conformance.core.tensors import Array, to_channels_first, to_layout

TRANSPOSED = "transposed layout"


def _read_as_planar(trial: Trial) -> Trial:
    pairs = zip(trial.backend_inputs, trial.inputs, strict=True)
    return Trial(trial.case, [given.reshape(meant.shape) for given, meant in pairs])


def _read_as_packed(trial: Trial) -> Trial:
    packed = to_layout(trial.inputs, "NHWC")
    pairs = zip(packed, trial.inputs, strict=True)
    return Trial(
        trial.case, [to_channels_first(x.reshape(p.shape), "NHWC").reshape(x.shape) for p, x in pairs]
    )


def _layout_ignored(seen: Observation) -> bool:
    given = seen.trial.backend_inputs
    tensors = [x.to_dict() | {"shape": y.shape} for x, y in zip(seen.case.inputs, given, strict=True)]
    return seen.passes_as(Trial(seen.case.changed(layout="NCHW", inputs=tensors), given))


def _moved(cause: str, undo: Callable[[Array, Observation], Array]) -> Clue:
    """`undo` takes the channels-first output back to what it should have been."""

    def test(seen: Observation) -> bool:
        output = to_channels_first(seen.raw, seen.case.layout)
        if output.ndim < 3:
            return False
        return seen.passes_as(seen.trial, to_layout([undo(output, seen)], seen.case.layout)[0])

    return Clue(cause, test)


def _unpacked(output: Array, _: Observation) -> Array:
    return to_channels_first(output.reshape(output.shape[0], *output.shape[2:], -1), "NHWC")


def _batch_first(output: Array, _: Observation) -> Array:
    return output.reshape(output.shape[1], output.shape[0], *output.shape[2:]).swapaxes(0, 1)


_PACKED = (
    behaves(f"{TRANSPOSED}: reads the input as channels-first", _read_as_planar),
    _moved(f"{TRANSPOSED}: writes the output channels-first", lambda y, seen: seen.raw.reshape(y.shape)),
    Clue(f"{TRANSPOSED}: takes every tensor for channels-first", _layout_ignored),
)
_PLANAR = (
    behaves(f"{TRANSPOSED}: reads the input as channels-last", _read_as_packed),
    _moved(f"{TRANSPOSED}: writes the output channels-last", _unpacked),
)
_EITHER = (
    _moved(f"{TRANSPOSED}: height and width swapped", lambda y, _: y.swapaxes(-1, -2)),
    _moved(f"{TRANSPOSED}: batch and channel swapped", _batch_first),
    _moved("channels in reverse order", lambda y, _: y[:, ::-1]),
)


def layout_clues(seen: Observation) -> tuple[Clue, ...]:
    return (*(_PACKED if seen.case.layout == "NHWC" else _PLANAR), *_EITHER)


def _other_signedness(seen: Observation, meant: str) -> bool:
    case = seen.case
    if not case.dtype.startswith(meant) or case.output_dtype or any(x.dtype for x in case.inputs):
        return False
    other = case.dtype[1:] if meant == "uint" else f"u{case.dtype}"
    trial = Trial(
        case.changed(dtype=other, inputs=seen.trial.spec["inputs"]),
        [x.astype(other) for x in seen.trial.inputs],
    )
    return seen.passes_as(trial, seen.raw.astype(other) if seen.integral else seen.raw)


SIGNEDNESS = (
    Clue("reads unsigned integers as signed", lambda seen: _other_signedness(seen, "uint")),
    Clue("reads signed integers as unsigned", lambda seen: _other_signedness(seen, "int")),
)


def type_clues(seen: Observation) -> Sequence[Clue]:
    return [matches(output_dtype=seen.raw.dtype.name)] if seen.judgement.violation == "dtype" else []

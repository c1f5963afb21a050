"""Compares resize calls on noise, which hides no difference."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from conformance.diagnosis.ops.resize_conventions import COMMON
from conformance.engine.trial import Trial
from conformance.reference.formats import float_info
from conformance.tensors import FLOATS, INTEGERS, Array, numpy_dtype
from conformance.translate.sources.source import Source
from conformance.translate.study import Difference, Grade, Keys, Probe, distances, rounded

# Between them: both axes shrinking, enlarging and one of each; whole, even and prime ratios; many ties.
_FOR_SIZES = ((480, 640), (97, 131), (448, 672), (112, 56), (300, 500), (64, 96), (307, 137))
_FOR_SCALES = ((120, 160), (97, 131), (64, 96), (30, 50), (45, 61))
_SHRINKING, _ENLARGING = "when shrinking", "when enlarging"
_TOP = 255
# Honest 8-bit code is up to 1.22 steps from exact, so two such outputs can be 2 apart.
_INTEGER_STEPS = 2
# Each side's float32 coordinate is off by up to 3 roundoffs of its size, on each of two axes.
_COORDINATE_ROUNDOFFS = 12
_OTHER_SIDE = {"round_prefer_floor": "round_prefer_ceil", "round_prefer_ceil": "round_prefer_floor"}


def probes(source: Source, dtype: str, shapes: Sequence[tuple[int, int]]) -> list[Probe]:
    generator, top = np.random.default_rng(0), _TOP if dtype != "int8" else 127

    def noise(height: int, width: int) -> Array:
        values = generator.uniform(0, top, (1, 3, height, width))
        return np.asarray(values if dtype in FLOATS else np.rint(values)).astype(numpy_dtype(dtype))

    shapes = shapes or (_FOR_SCALES if "scale" in source.hints else _FOR_SIZES)
    return [Probe(f"{height}x{width}", [noise(height, width)]) for height, width in shapes]


def kind(probe: Probe, wanted: Array) -> str:
    pairs = list(zip(probe.inputs[0].shape, wanted.shape, strict=False))
    if all(given <= made for given, made in pairs):
        return _ENLARGING
    return _SHRINKING if all(given >= made for given, made in pairs) else ""


def screens(wanted: Sequence[tuple[Probe, Array]]) -> list[int]:
    """The smallest that shrinks and the smallest that enlarges."""
    largest_first = sorted(range(len(wanted)), key=lambda place: -wanted[place][0].inputs[0].size)
    smallest = {kind(*wanted[place]): place for place in largest_first}
    return [smallest[name] for name in (_SHRINKING, _ENLARGING) if name in smallest] or [smallest[""]]


def candidates(source: Source, dtype: str) -> Iterator[Keys]:
    hints = source.hints
    conventions = list(COMMON)
    if "cubic_a" in hints:
        conventions += [keys | {"cubic_a": hints["cubic_a"]} for keys in COMMON if keys["mode"] == "cubic"]
    if "roi" in hints:
        crop = {"coordinates": "tf_crop_and_resize"} | {
            key: hints[key] for key in ("roi", "extrapolation_value")
        }
        conventions += [keys | crop for keys in conventions if keys.get("coordinates") == "align_corners"]
    sizings: list[Keys] = [{}]
    if "scale" in hints:
        variants: list[Keys] = [{}, {"length_rounding": "half_even"}, {"scale_from": "lengths"}]
        sizings = [{"scale": hints["scale"], **variant} for variant in variants] + sizings
    types: list[Keys] = [{}]
    if dtype in INTEGERS:
        types += [{"intermediate": "clamped"}]
    if dtype != "float32":
        types += [{"output_dtype": "float32"}, {"dtype": "float32"}]
    for typing, sizing, convention in product(types, sizings, conventions):
        yield convention | sizing | typing


def entry(keys: Keys, probe: Probe, wanted: Array) -> Keys:
    return keys if "scale" in keys else keys | {"size": list(wanted.shape[2:])}


def carrier() -> Keys:
    return {"mode": "nearest", "size": [1, 1]}


def comparable(wanted: np.dtype[Any], got: np.dtype[Any]) -> bool:
    return wanted.kind != "b" and got.kind != "b"


def compare(wanted: Array, got: Array, probe: Probe, trial: Trial) -> Difference:
    integral = next((array.dtype for array in (wanted, got) if array.dtype.kind in "iu"), None)
    if integral is None:
        eps = max(float(float_info(array.dtype).eps) for array in (wanted, got))
        allowed = _TOP * (_COORDINATE_ROUNDOFFS * 2**-24 * max(probe.inputs[0].shape) + 4 * eps)
    else:
        wanted, got = rounded(wanted, integral), rounded(got, integral)
        allowed = _INTEGER_STEPS
    apart = distances(wanted, got)
    largest, differing = float(apart.max()), int(np.count_nonzero(apart))
    grade = Grade.IDENTICAL if not differing else Grade.ROUNDING if largest <= allowed else Grade.DIFFERENT
    tied = _tied(trial, got.shape)
    if tied is not None and grade == Grade.DIFFERENT and (tied | (apart <= allowed)).all():
        grade = Grade.TIES
    bias = 0.0 if integral is None else float(got.mean() - wanted.mean())
    ties = 0 if tied is None else int(np.count_nonzero(tied))
    mean = float(apart.mean())
    # On noise, blur alone brings an output nearer to any other, so a change of contrast counts too.
    distance = mean + abs(float(got.std(dtype=np.float64) - wanted.std(dtype=np.float64))) if differing else 0
    return Difference(grade, distance, differing, apart.size, largest, mean, bias, ties)


def _tied(trial: Trial, shape: tuple[int, ...]) -> Array | None:
    """The outputs whose coordinate lies on a jump of the candidate's rule."""
    if trial.spec["mode"] not in ("nearest", "box") or shape not in trial.expectation().shapes:
        return None
    accepted = trial.expectation().at(shape)
    main, tied = accepted.ranges[0], np.zeros(shape, bool)
    for tie in accepted.ties:
        tied |= (tie.low <= tie.high) & ((tie.low > main.high) | (tie.high < main.low))
    if trial.spec["mode"] == "nearest" and (rounding := _OTHER_SIDE.get(trial.spec["rounding"])):
        other = Trial(trial.case.changed(rounding=rounding), trial.inputs)
        tied |= other.expectation().at(shape).exact != accepted.exact
    return tied


def describe(dtype: str, tried: Sequence[Probe]) -> str:
    top = round(float(tried[0].inputs[0].max()))
    first, *others = (probe.label for probe in tried)
    sizes = f"{first} (the calls are written for it), {', '.join(others)}" if others else first
    return f"{dtype} noise from 0 to {top}, 3 channels of {sizes}"

"""Finds the conventions that explain pairs of input and output."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from conformance.core.tensors import Array
from conformance.ops.resize.conventions import CONVENTIONS, LENGTH_RULES, Keys
from conformance.reference.accepted import FULL_PRECISION, Accepted, Precision
from conformance.reference.formats import HALF_TYPES
from conformance.tools.identify.evidence import is_rounding
from conformance.tools.identify.pair import Pair, holds

_WEIGHT_BITS = (15, 11, 10, 8, 7, 6)
# Those with the narrowest ranges come first.
PRECISIONS = (
    FULL_PRECISION,
    Precision(output_rounding="toward_zero"),
    Precision(output_rounding="floor"),
    *(Precision(weight_bits=bits) for bits in _WEIGHT_BITS),
    *(Precision(weight_bits=bits, output_rounding="floor") for bits in _WEIGHT_BITS),
    Precision(intermediate="float16"),
    Precision(intermediate="bfloat16"),
)
# Wide ranges hold a convention's neighbours too. Those whose errors scatter this much more are left out.
_WORTH_TRYING = 1.2
_SAMPLES = 20_000
# A convention is close if its mean error is within this share of its own output's standard deviation.
_CLOSE = 0.2


class Miss(NamedTuple):
    """How far an output is from a convention."""

    keys: Keys
    mean: float
    largest: float
    scatter: float
    """The standard deviation of the errors, once any gain is taken out."""
    close: bool


@dataclass
class Identification:
    """Conventions that the data cannot tell apart, the commonest first. There are none if nothing fits."""

    conventions: list[Keys]
    precision: Precision = FULL_PRECISION
    labels: list[str] = field(default_factory=list)
    closest: Miss | None = None
    """Set where nothing fits, but something is close."""
    conclusive: bool = False
    """Some pair that they fit would have shown another kernel, or no resize at all."""
    as_integers: bool = False
    """The output is of floats, but fits only as the integers that they all are."""

    @property
    def found(self) -> bool:
        return bool(self.conventions) and self.conclusive

    def explains(self, pair: Pair) -> bool:
        """Keeps what fits this pair too, at a lower precision if it must. Changes nothing if none fits."""
        pair = self._typed(pair)
        for precision in _precisions(pair, self.precision):
            if fitting := list(_fitting(pair, self.conventions, precision)):
                self.conventions, self.precision = [keys for keys, _ in fitting], precision
                self.labels.append(pair.label)
                if not self.conclusive and any(proves for _, proves in fitting):
                    self.conclusive = _one_kernel(pair, self.conventions)
                return True
        return False

    def admits(self, pair: Pair) -> bool:
        """As `explains`, for a pair that is too small to show a precision: only the ranges count."""
        pair = self._typed(pair)
        kept = [
            keys
            for keys in self.conventions
            if (trial := pair.trial(keys)) and trial.judge(pair.output, self.precision).verdict != "fail"
        ]
        self.conventions = kept or self.conventions
        return bool(kept)

    def _typed(self, pair: Pair) -> Pair:
        return (pair.as_integers() or pair) if self.as_integers else pair


def search(pair: Pair) -> Identification | None:
    """The conventions that fit the pair, or None if no convention gives the output's shape."""
    within_ranges, misses = [], []
    for keys in _candidates(pair):
        if (trial := pair.trial(keys)) is None or pair.output.shape not in trial.expectation().shapes:
            continue
        if trial.judge(pair.output).verdict != "fail":
            within_ranges.append(keys)
        misses.append(_miss(keys, trial.expectation().at(pair.output.shape), pair.output))
    if not misses:
        return None
    nearest = min(misses, key=lambda miss: miss.mean)
    most = _WORTH_TRYING * min((miss.scatter for miss in misses if miss.close), default=np.inf)
    near = [miss.keys for miss in misses if miss.close and miss.scatter <= most]
    if near and pair.output.dtype.name in HALF_TYPES:
        # The far side of a tie is a large error, and a correct one.
        within_ranges = [keys for keys in within_ranges if keys in near or keys["mode"] in ("nearest", "box")]
    fitting = [keys for keys, _ in _fitting(pair, within_ranges, FULL_PRECISION)]
    # Whole numbers up to 256 belong to bfloat16 too, but integers are the plainer reason for them.
    whole = pair.as_integers() if nearest.close and not fitting else None
    if whole and (rounded := search(whole)) and rounded.conventions:
        return replace(rounded, as_integers=True)
    match = Identification(fitting or near)
    if match.explains(pair):
        return match
    return Identification([], labels=[pair.label], closest=nearest if nearest.close else None)


def _candidates(pair: Pair) -> Iterator[Keys]:
    length_rules = LENGTH_RULES if pair.scale else [{}]
    for convention in CONVENTIONS:
        for length_rule in length_rules:
            yield convention | length_rule
            yield convention | length_rule | {"intermediate": "clamped"}


def _precisions(pair: Pair, narrowest: Precision) -> list[Precision]:
    """Floats that all belong to a half type were held in it, whatever else might explain their errors."""
    left = list(PRECISIONS[PRECISIONS.index(narrowest) :])
    if pair.output.dtype.name == "float32" and any(holds(half, pair.output) for half in HALF_TYPES):
        left.sort(key=lambda precision: precision.weight_bits is not None)
    return left


def _fitting(pair: Pair, candidates: list[Keys], precision: Precision) -> Iterator[tuple[Keys, bool]]:
    """Each convention that fits, and whether its ranges are narrow enough for that to prove something."""
    # Many conventions give the same exact values, and so leave the same errors.
    by_values: dict[int, bool] = {}
    for keys in candidates:
        trial = pair.trial(keys)
        if trial is None or (verdict := trial.judge(pair.output, precision).verdict) == "fail":
            continue
        if verdict != "pass" and precision == FULL_PRECISION:
            # The signal is about as small as the rounding, whose errors then follow it.
            yield keys, False
            continue
        accepted = trial.expectation(precision).at(pair.output.shape)
        values = hash(accepted.exact.tobytes())
        if values not in by_values:
            by_values[values] = is_rounding(pair, keys, precision, accepted)
        if by_values[values]:
            yield keys, verdict == "pass"


def _miss(keys: Keys, accepted: Accepted, output: Array) -> Miss:
    ours, theirs = accepted.exact.astype(np.float64), output.astype(np.float64)
    if output.dtype.kind in "iu":
        ours = ours.clip(np.iinfo(output.dtype).min, np.iinfo(output.dtype).max)
    with np.errstate(all="ignore"):
        same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
        gaps = np.where(same, 0, np.nan_to_num(np.abs(ours - theirs), nan=np.inf, posinf=np.inf))
        finite, mean = ours[np.isfinite(ours)], float(gaps.mean())
        close = finite.size > 0 and mean <= _CLOSE * finite.std()
        return Miss(keys, mean, float(gaps.max()), _scatter(ours, theirs), bool(close))


def _scatter(expected: Array, output: Array) -> float:
    stride = expected.size // _SAMPLES | 1
    ours, theirs = expected.ravel()[::stride], output.ravel()[::stride]
    finite = np.isfinite(ours - theirs)
    if not finite.any():
        return np.inf
    ours, theirs = ours[finite] - ours[finite].mean(), theirs[finite] - theirs[finite].mean()
    gain = np.vdot(ours, theirs) / (np.vdot(ours, ours) or 1)
    return float((theirs - gain * ours).std())


def _one_kernel(pair: Pair, fitting: list[Keys]) -> bool:
    """Several kernels count as one where the sizes make them equal, as nearest and box at a whole ratio."""
    kernels = {(keys["mode"], keys.get("cubic_a"), keys.get("lobes")): keys for keys in reversed(fitting)}
    if len(kernels) == 1:
        return True
    # Noise shows any difference between them that the pair's own input hides.
    noise = np.asarray(np.random.default_rng(0).random(pair.source.shape), np.float32)
    probe = Pair("", noise, np.empty(pair.output.shape, np.float32), pair.axes, pair.scale)
    trials = [
        probe.trial({key: keys[key] for key in keys if key != "intermediate"}) for keys in kernels.values()
    ]
    first, *others = (trial.expectation().at(pair.output.shape).exact for trial in trials if trial)
    unchanged = np.array_equal(first, noise)
    return not unchanged and all(np.allclose(first, other, atol=1e-4) for other in others)

"""Finds the conventions that explain pairs of input and output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from conformance.diagnosis.ops.resize_conventions import COORDINATES, Keys, conventions
from conformance.engine.trial import Trial
from conformance.ops import make_case
from conformance.reference.accepted import FULL_PRECISION, Precision
from conformance.tensors import Array

# From the narrowest.
PRECISIONS = (
    FULL_PRECISION,
    Precision(output_rounding="toward_zero"),
    Precision(output_rounding="floor"),
    *(Precision(weight_bits=bits) for bits in (15, 11, 10, 8, 7)),
    Precision(intermediate="float16"),
    Precision(intermediate="bfloat16"),
)
# A convention that errs by this many times more than the closest is not tried at a lower precision.
_CLOSE = 1.5


@dataclass(frozen=True)
class Pair:
    label: str
    source: Array
    output: Array
    axes: Sequence[int]
    scale: Sequence[float] | None = None
    """What the resize was given, if not the output's size."""

    def trial(self, keys: Keys) -> Trial | None:
        """None for a convention that the schema refuses, or that holds a key with no effect here."""
        lengths = {"scale": self.scale} if self.scale else {"size": [self.output.shape[a] for a in self.axes]}
        types = {"dtype": self.source.dtype.name, "output_dtype": self.output.dtype.name}
        entry = {"name": "pair", "op": "resize", "shape": self.source.shape, "axes": self.axes}
        try:
            case = make_case(entry | lengths | types | keys)
        except ValueError:
            return None
        idle = any(getattr(case, key) != value for key, value in keys.items())
        return None if idle else Trial(case, [self.source])

    def fits(self, keys: Keys, precision: Precision) -> bool:
        trial = self.trial(keys)
        return trial is not None and trial.judge(self.output, precision).violation is None


@dataclass
class Match:
    """Conventions that the data cannot tell apart, the commonest first."""

    conventions: list[Keys]
    precision: Precision = FULL_PRECISION
    labels: list[str] = field(default_factory=list)
    error: float | None = None
    """Set where nothing fits: the largest error of the one convention, which is the closest."""

    def narrow(self, pair: Pair, precisions: Sequence[Precision] = ()) -> bool:
        """Keeps what fits this pair too, unless nothing does. By default it may lower the precision."""
        if self.error is not None:
            return False
        for precision in precisions or PRECISIONS[PRECISIONS.index(self.precision) :]:
            if kept := [keys for keys in self.conventions if pair.fits(keys, precision)]:
                self.conventions, self.precision = kept, precision
                self.labels.append(pair.label)
                return True
        return False


def _candidates(pair: Pair) -> Iterator[Keys]:
    roundings: list[Keys] = [{}]
    if pair.scale:
        roundings += [{"length_rounding": "half_even"}, {"length_rounding": "half_up"}]
        roundings += [keys | {"scale_from": "lengths"} for keys in roundings]
    for keys in conventions(COORDINATES):
        for rounding in roundings:
            yield keys | rounding
            yield keys | rounding | {"intermediate": "clamped"}


def search(pair: Pair) -> Match | None:
    """None if no convention gives the output's shape."""
    fitting, errors = [], []
    output = pair.output.astype(np.float64)
    for keys in _candidates(pair):
        if (trial := pair.trial(keys)) is None or output.shape not in trial.expectation().shapes:
            continue
        if trial.judge(pair.output).violation is None:
            fitting.append(keys)
        elif not fitting:
            with np.errstate(all="ignore"):
                gaps = np.nan_to_num(np.abs(trial.expectation().at(output.shape).nominal() - output))
            errors.append((float(gaps.mean()), float(gaps.max()), keys))
    if fitting or not errors:
        return Match(fitting, labels=[pair.label]) if fitting else None
    least, largest, closest = min(errors, key=lambda error: error[0])
    close = Match([keys for mean, _, keys in errors if mean <= _CLOSE * least])
    return close if close.narrow(pair) else Match([closest], labels=[pair.label], error=largest)

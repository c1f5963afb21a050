"""A failure in a few characters, which recur only if the same elements are wrong in the same way."""

import hashlib
import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from conformance.core.call import Outcome
from conformance.core.judging.judge import Judgement
from conformance.core.judging.messages import lasting_form
from conformance.core.judging.trial import Trial
from conformance.core.tensors import FLOATS, Array, dtype_name, to_channels_first
from conformance.reference.formats import float_info

_TEXT = re.compile(r"(\d+)-([0-9a-f]{10})(?:([-+]\d+\.\d+)([-+]\d+\.\d+))?")
# Another CPU rounds float32 coordinates and sums differently, which moves a value by up to about this share.
_NOISE = 2.0**-16
# Stands for the exact values where there are none.
_SMALL = 2.0**-4
# The text keeps four decimals of each part of the checksum.
_TEXT_ROUNDING = 2e-4


@dataclass(frozen=True)
class Fingerprint:
    count: int
    """How many elements are wrong."""
    digest: str
    """A hash of what must recur exactly: the shapes, the type, which elements, and their integers or NaNs."""
    checksum: complex | None = None
    """Of the finite floats, which no hash could follow through rounding."""

    def __str__(self) -> str:
        if self.checksum is None:
            return f"{self.count}-{self.digest}"
        return f"{self.count}-{self.digest}{self.checksum.real:+.4f}{self.checksum.imag:+.4f}"

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := _TEXT.fullmatch(text)):
            raise ValueError(f"{text} is not a fingerprint; `conformance known` writes them")
        count, digest, real, imaginary = found.groups()
        return cls(int(count), digest, complex(float(real), float(imaginary)) if real else None)

    def agrees_with(self, other: Self, output: Array | None) -> bool:
        """`output` is the one that either was taken from."""
        if (self.count, self.digest) != (other.count, other.digest):
            return False
        if self.checksum is None or other.checksum is None or output is None:
            return self.checksum == other.checksum
        # Noise adds up as a random walk does, and may tip a value of a half type to its neighbour.
        allowed = _NOISE * math.sqrt(self.count) + float(float_info(output.dtype).eps) + _TEXT_ROUNDING
        return abs(self.checksum - other.checksum) <= allowed


def fingerprint(trial: Trial, outcome: Outcome, judgement: Judgement | None) -> Fingerprint:
    # The members of a sweep share their id, and differ in these.
    shapes = [tensor.shape for tensor in trial.case.inputs], trial.case.output_shape()
    if judgement is None or outcome.output is None:
        message = "" if outcome.status == "timeout" else lasting_form(outcome.message)
        return Fingerprint(0, _digest((shapes, outcome.status, message)))
    output = to_channels_first(outcome.output, trial.case.layout)
    wrong, exact = _wrong_elements(trial, output, judgement)
    values = output[wrong]
    labels = shapes, judgement.violation, output.shape, dtype_name(output.dtype)
    if dtype_name(output.dtype) not in FLOATS:
        return Fingerprint(values.size, _digest(labels, np.packbits(wrong), values))
    with np.errstate(all="ignore"):
        values = values.astype(np.float64)
        specials = np.select([np.isnan(values), values == np.inf, values == -np.inf], [1, 2, 3])
        finite = specials == 0
        checksum = _checksum(values[finite], exact[wrong][finite].astype(np.float64))
    return Fingerprint(values.size, _digest(labels, np.packbits(wrong), specials.astype(np.uint8)), checksum)


def _wrong_elements(trial: Trial, output: Array, judgement: Judgement) -> tuple[Array, Array]:
    """Which elements are wrong, and the exact values. With a wrong shape, type or mean, all are."""
    everywhere = np.ones(output.shape, bool)
    if judgement.violation == "shape":
        return everywhere, np.full(output.shape, _SMALL)
    accepted = trial.expectation().at(output.shape)
    if judgement.outside is not None:
        return judgement.outside, accepted.exact
    return everywhere if accepted.judged is None else np.asarray(everywhere & accepted.judged), accepted.exact


def _digest(labels: object, *arrays: Array) -> str:
    content = b"".join([repr(labels).encode(), *(array.tobytes() for array in arrays)])
    return hashlib.sha256(content).hexdigest()[:10]


def _checksum(values: Array, exact: Array) -> complex | None:
    """Each value takes a step in the plane, in a direction of its own, so changes do not cancel."""
    if not values.any():
        return None
    # A step is the value's logarithm, so that small values count beside large ones, and across that its sign.
    # Both level off below the size of the exact value, where rounding noise stops shrinking with the value.
    sizes = np.abs(values) + np.clip(np.nan_to_num(np.abs(exact)), np.finfo(np.float64).tiny, 1)
    steps = np.log(sizes) + 1j * values / sizes
    turns = np.random.PCG64(0).random_raw(values.size) / 2.0**64
    return complex(np.sum(steps * np.exp(2j * np.pi * turns)))

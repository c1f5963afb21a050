"""How a known divergence shows. A failure that looks different, or is larger, is not that divergence."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from conformance.engine.backend import Outcome
from conformance.engine.judge import Judgement
from conformance.engine.selectors import matches_text
from conformance.engine.targets import DeclaredPrecision
from conformance.engine.trial import Trial
from conformance.reference.accepted import FULL_PRECISION
from conformance.reference.formats import float_info
from conformance.schema.fields import AnyCase, Contradiction, Integer, Length, Many, Model, NotNegative, Text
from conformance.tensors import Array, to_channels_first

Kind = Annotated[
    Literal["nan", "inf", "finite", "zero", "negative", "positive", "huge", "tiny", "limit", "operand"],
    AnyCase,
]
ErrorSize = Annotated[float, Field(ge=0)]
_BOUNDS = ("behaves_as", "precision", "max_error", "max_relative_error", "expected", "actual", "operands")


@dataclass(frozen=True)
class Failure:
    """One call that went wrong."""

    trial: Trial
    route: str
    outcome: Outcome
    judgement: Judgement | None
    """None unless an output came back."""

    @property
    def verdict(self) -> str:
        return "fail" if self.judgement else self.outcome.status

    @property
    def output(self) -> Array:
        """Channels-first."""
        assert self.outcome.output is not None
        return to_channels_first(self.outcome.output, self.trial.case.layout)


class Symptom(Model):
    """Everything that is set must hold."""

    verdict: Many[Annotated[Literal["fail", "error", "crash", "timeout"], AnyCase]] = ["fail"]  # noqa: RUF012
    violation: Annotated[Literal["values", "shape", "dtype", "truncation"], AnyCase] | None = None
    """What is wrong with a failing output: `values` or `truncation`, unless set."""
    message: Text | None = None
    """Text that the failure's message holds; `*` is a wildcard."""
    behaves_as: dict[str, Any] | None = None
    """The output passes as the case with these keys changed."""
    precision: DeclaredPrecision | None = None
    """The output passes at this precision."""
    max_error: ErrorSize | None = None
    max_relative_error: NotNegative | None = None
    """As a share of the largest finite magnitude among the exact outputs and the inputs."""
    max_out: Integer | None = None
    max_share_out: NotNegative | None = None
    expected: Many[Kind] | None = None
    """Each element that is out should have been one of these."""
    actual: Many[Kind] | None = None
    """Each element that is out is one of these."""
    operands: Many[Kind] | None = None
    """Each element that is out has an operand that is one of these."""
    edge: Length | None = None
    """Each element that is out lies this near an end of an axis after the first two."""

    @model_validator(mode="after")
    def _check_narrow(self) -> Self:
        bounded = any(
            getattr(self, key) is not None for key in (*_BOUNDS, "edge", "max_out", "max_share_out")
        )
        if "fail" in self.verdict and self.violation in (None, "values") and not bounded:
            raise Contradiction((), f"would hide any wrong value; bound it by one of {', '.join(_BOUNDS)}")
        if {"error", "crash"} & set(self.verdict) and not self.message:
            raise Contradiction((), "would hide any error or crash; give the message")
        return self

    def shows_in(self, failure: Failure) -> bool:
        judgement = failure.judgement
        if failure.verdict not in self.verdict:
            return False
        if judgement is None:
            return matches_text(f"*{self.message or ''}*", failure.outcome.message)
        if self.verdict == ["fail"] and not matches_text(f"*{self.message or ''}*", judgement.message):
            return False
        if self.violation:
            fits = judgement.violation == self.violation
        else:
            fits = judgement.violation in ("values", "truncation") or self.behaves_as is not None
        with np.errstate(all="ignore"):
            return fits and self._within_bounds(failure, judgement) and self._explains(failure)

    def _within_bounds(self, failure: Failure, judgement: Judgement) -> bool:
        if judgement.outside is None:
            # Only a symptom that names this violation, or checks the whole output, can speak for it.
            return bool(self.violation or self.behaves_as is not None or self.precision)
        limits = [
            (self.max_error, judgement.max_error),
            (self.max_out, judgement.out),
            (self.max_share_out, judgement.out / judgement.judged),
        ]
        if any(limit is not None and value > limit for limit, value in limits):
            return False
        output, inputs = failure.output, failure.trial.inputs
        exact = failure.trial.expectation().at(output.shape).exact
        if self.max_relative_error is not None:
            scale = max(
                np.abs(_floats(x)).max(initial=0, where=np.isfinite(_floats(x))) for x in (exact, *inputs)
            )
            if not judgement.max_error <= self.max_relative_error * scale:
                return False
        return self._only_where_stated(judgement.outside, output, exact, inputs)

    def _only_where_stated(self, outside: Array, output: Array, exact: Array, inputs: list[Array]) -> bool:
        inner = [
            slice(self.edge, -(self.edge or 0)) if axis > 1 else slice(None) for axis in range(outside.ndim)
        ]
        if self.edge is not None and outside[tuple(inner)].any():
            return False
        operands = [np.broadcast_to(x, output.shape)[outside] for x in inputs if _spreads_to(x, output.shape)]
        for kinds, arrays in (
            (self.expected, [exact[outside]]),
            (self.actual, [output[outside]]),
            (self.operands, operands),
        ):
            found = [_is(kind, values, output.dtype, operands) for kind in kinds or () for values in arrays]
            if kinds and not (found and np.any(found, axis=0).all()):
                return False
        return True

    def _explains(self, failure: Failure) -> bool:
        if self.behaves_as is None and self.precision is None:
            return True
        trial = failure.trial
        if self.behaves_as:
            try:
                trial = Trial(trial.case.changed(**self.behaves_as), trial.inputs)
            except ValueError:
                return False
        assert failure.outcome.output is not None
        precision = self.precision.for_reference() if self.precision else FULL_PRECISION
        return trial.judge(failure.outcome.output, precision).violation is None


def _floats(values: Array) -> Array:
    return values.astype(np.float64, copy=False)


def _spreads_to(array: Array, shape: tuple[int, ...]) -> bool:
    pairs = zip(reversed(array.shape), reversed(shape), strict=False)
    return array.ndim <= len(shape) and all(length in (1, full) for length, full in pairs)


def _is(kind: str, values: Array, dtype: np.dtype[Any], operands: list[Array]) -> Array:
    numbers = _floats(values)
    if kind == "operand":
        same = [(numbers == _floats(x)) | (np.isnan(numbers) & np.isnan(_floats(x))) for x in operands]
        return np.asarray(np.any(same, axis=0) & np.ones(values.shape, bool))
    if kind == "limit" and dtype.kind != "b":
        limits = np.iinfo(dtype) if dtype.kind in "iu" else float_info(dtype)
        low, high = float(limits.min), float(limits.max)
        return np.asarray((numbers <= low) | (numbers >= high))
    tests = {
        "limit": np.ones(values.shape, bool),
        "nan": np.isnan(numbers),
        "inf": np.isinf(numbers),
        "finite": np.isfinite(numbers),
        "zero": numbers == 0,
        "negative": numbers < 0,
        "positive": numbers > 0,
        "huge": np.isfinite(numbers) & (np.abs(numbers) >= (65504 if dtype == np.float16 else 2**24)),
        "tiny": (numbers != 0) & (np.abs(numbers) <= (2**-14 if dtype == np.float16 else 2**-24)),
    }
    return np.asarray(tests[kind])

"""Limits on a wrong output that do not say what it holds, so another fault can stay inside them too."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from conformance.core.judging.judge import Judgement
from conformance.core.judging.trial import Trial
from conformance.core.schema.fields import AnyCase, Integer, Length, Many, Model, NotNegative
from conformance.core.tensors import Array
from conformance.reference.formats import float_info

Kind = Annotated[
    Literal["nan", "inf", "finite", "zero", "negative", "positive", "huge", "tiny", "limit", "operand"],
    AnyCase,
]
ErrorSize = Annotated[float, Field(ge=0)]


class Bounds(Model):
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

    @property
    def bounded(self) -> bool:
        return any(getattr(self, key) is not None for key in Bounds.model_fields)

    def hold(self, trial: Trial, output: Array, judgement: Judgement) -> bool:
        """`output` is channels-first, and has elements that are out."""
        assert judgement.outside is not None
        limits = [
            (self.max_error, judgement.max_error),
            (self.max_out, judgement.out),
            (self.max_share_out, judgement.out / judgement.judged),
        ]
        if any(limit is not None and value > limit for limit, value in limits):
            return False
        exact, inputs = trial.expectation().at(output.shape).exact, trial.inputs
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

"""How a known divergence shows. A failure that looks different is not that divergence."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import model_validator

from conformance.core.judging.failure import Failure
from conformance.core.judging.judge import Judgement
from conformance.core.judging.messages import is_message
from conformance.core.judging.readings import other_readings
from conformance.core.known.bounds import Bounds
from conformance.core.known.predictions import Prediction
from conformance.core.schema.fields import AnyCase, Contradiction, Many, Text
from conformance.core.selectors import matches_text


class Symptom(Bounds, Prediction):
    """Everything that is set must hold."""

    verdict: Many[Annotated[Literal["fail", "error", "crash", "timeout"], AnyCase]] = ["fail"]  # noqa: RUF012
    exact_message: Many[Text] | None = None
    """The whole message of the error or crash is one of these. A blank such as `<number>` may vary."""
    violation: Annotated[Literal["values", "shape", "dtype", "truncation"], AnyCase] | None = None
    """What is wrong with a failing output: `values` or `truncation`, unless set."""
    message: Text | None = None
    """Text that the failure's message holds; `*` is a wildcard."""

    @model_validator(mode="after")
    def _check_narrow(self) -> Self:
        wrong_values = "fail" in self.verdict and self.violation in (None, "values")
        if wrong_values and not (self.assumptions or self.bounded):
            keys = ", ".join(Prediction.model_fields)
            raise Contradiction((), f"would hide any wrong value; predict it by one of {keys}")
        if not {"error", "crash"} & set(self.verdict):
            if self.exact_message:
                raise Contradiction("exact_message", "needs the verdict error or crash")
        elif not (self.message or self.exact_message):
            raise Contradiction((), "would hide any error or crash; give the message as exact_message")
        return self

    @property
    def tight(self) -> bool:
        """It says what the output holds, or the whole message."""
        if "fail" in self.verdict and (not self.assumptions or "tolerance" in (self.behaves_as or ())):
            return False
        return bool(self.exact_message) or not {"error", "crash"} & set(self.verdict)

    def shows_in(self, failure: Failure) -> bool:
        if failure.verdict not in self.verdict:
            return False
        if failure.judgement is not None:
            with np.errstate(all="ignore"):
                return self._shows_in_output(failure, failure.judgement)
        message = failure.outcome.message
        if self.exact_message and failure.verdict != "timeout":
            return self._in_message(message) and any(is_message(one, message) for one in self.exact_message)
        return self._in_message(message)

    def _in_message(self, message: str) -> bool:
        return not self.message or matches_text(f"*{self.message}*", message)

    def _shows_in_output(self, failure: Failure, judgement: Judgement) -> bool:
        if self.verdict == ["fail"] and not self._in_message(judgement.message):
            return False
        if self.violation not in (None, judgement.violation):
            return False
        bounded = self.bounded and judgement.outside is not None
        if bounded and not self.hold(failure.trial, failure.output, judgement):
            return False
        if self.assumptions:
            output, declared = failure.outcome.output, failure.precision
            assert output is not None
            return self.predicts(failure.trial, output, judgement, declared) or any(
                self.predicts(other, output, other.judge(output, declared), declared)
                for other in other_readings(failure.trial, failure.open_keys)
            )
        # Bounds are on the elements that are out, so another violation has to be named.
        return bool(self.violation) or bounded

"""What a known divergence predicts of an output. Each element must be right, or be what is predicted."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from conformance.core.judging.judge import Judgement
from conformance.core.judging.trial import Trial
from conformance.core.op import OPS
from conformance.core.op.answer import Answer, FaultModel, NotApplicable
from conformance.core.schema.fields import AnyCase, Many, Model, Text
from conformance.core.schema.precision import DeclaredPrecision
from conformance.core.schema.spelling import suggestion
from conformance.core.tensors import Array, to_channels_first
from conformance.reference.accepted import Precision


def fault_models() -> dict[str, tuple[str, FaultModel]]:
    """Every fault model by its name, with the op that it is for."""
    return {model.__name__: (op.name, model) for op in OPS.values() for model in op.fault_models()}


def _checked_model(name: str) -> str:
    if name not in fault_models():
        raise ValueError(f"unknown model {name}; {suggestion(name, fault_models())}")
    return name


class Prediction(Model):
    behaves_as: dict[str, Any] | None = None
    """The output passes as the case with these keys changed."""
    computed_in: Annotated[Literal["float32", "float16", "bfloat16", "int32", "int16"], AnyCase] | None = None
    """The output passes as the case in this narrower type. Floats are clamped to it, and integers wrap."""
    precision: DeclaredPrecision | None = None
    """The output passes at this precision."""
    model: Many[Annotated[Text, AnyCase, AfterValidator(_checked_model)]] = Field(default_factory=list)
    """Each element that is still out holds what one of these named faults gives."""

    @property
    def assumptions(self) -> int:
        """How many things it takes to be amiss; 0 if it predicts nothing."""
        stated = [key for key in (self.behaves_as, self.computed_in, self.precision) if key is not None]
        return len(stated) + len(self.model)

    def predicts(self, trial: Trial, output: Array, judgement: Judgement, declared: Precision) -> bool:
        """`output` is in the case's layout, and `judgement` is the one that it failed at `declared`."""
        try:
            answers = self._as_answers(trial, output, declared)
        except NotApplicable:
            return False
        # An output that passes without the models does not show their fault.
        if self.model and answers[0].judgement.violation not in ("values", "shape", "truncation"):
            return False
        predicted = np.any([self._predicted(answer) for answer in answers], axis=0)
        return bool(predicted.any() and np.all(predicted | _excused(trial, answers[0], judgement)))

    def _as_answers(self, trial: Trial, output: Array, declared: Precision) -> list[Answer]:
        precision = self.precision.for_reference() if self.precision else declared
        answer = Answer(trial, output, precision)
        if self.behaves_as:
            answer = answer.to_case(**self.behaves_as)
        answer = replace(answer, output=to_channels_first(output, answer.trial.case.layout))
        return answer.narrowed(self.computed_in) if self.computed_in else [answer]

    def _predicted(self, answer: Answer) -> Array:
        predicted = answer.passing()
        for name in self.model:
            op, model = fault_models()[name]
            if op == answer.trial.case.op:
                with suppress(NotApplicable):
                    predicted = predicted | model(answer)
        return predicted


def _excused(trial: Trial, changed: Answer, judgement: Judgement) -> Array:
    """The elements that the real case leaves undefined, or finds right where the changed one cannot tell."""
    excused = changed.nowhere()
    if judgement.violation in ("shape", "dtype") or changed.trial.case.layout != trial.case.layout:
        return excused
    if (judged := trial.expectation().at(changed.output.shape).judged) is not None:
        excused |= ~judged
    if judgement.outside is None or changed.judgement.violation in ("shape", "dtype"):
        return excused
    if changed.judgement.inconclusive:
        excused |= ~judgement.outside
    elif changed.accepted.judged is not None:
        excused |= ~judgement.outside & ~changed.accepted.judged
    return excused

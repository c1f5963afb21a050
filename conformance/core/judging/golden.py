"""Judging by another backend's output, bit for bit, in place of the reference."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from conformance.core.call import Outcome
from conformance.core.judging.judge import Judgement, judge, violation
from conformance.core.judging.trial import Trial
from conformance.core.schema.case import Case, Tolerance
from conformance.core.tensors import Array, to_channels_first
from conformance.reference.accepted import FULL_PRECISION, Accepted, Expectation, Precision, Range
from conformance.reference.formats import comparable


class GoldenTrial(Trial):
    """A trial whose one right answer is the golden backend's. That is run only once someone asks."""

    def __init__(self, case: Case, golden_name: str, run_golden: Callable[[Trial], Outcome]) -> None:
        super().__init__(case)
        self.golden_name, self._run_golden = golden_name, run_golden

    @cached_property
    def golden(self) -> Outcome:
        return self._run_golden(self.by_reference)

    @cached_property
    def by_reference(self) -> Trial:
        return Trial(self.case, self.inputs)

    def expectation(self, precision: Precision = FULL_PRECISION) -> Expectation:
        if self.golden.output is None:
            return self.by_reference.expectation(precision)
        golden = to_channels_first(self.golden.output, self.case.layout)
        values = comparable(golden)
        exact = values if values.dtype.kind in "iub" else values.astype(np.float64)
        return Expectation.of(
            Accepted(exact, golden.dtype, (Range(exact, exact),), nan_passes=exact != exact)
        )

    def judge(
        self, output: Array, precision: Precision = FULL_PRECISION, tolerance: Tolerance | None = None
    ) -> Judgement:
        golden = self.golden.output
        if golden is None:
            message = f"the golden backend has no output ({self.golden.status}): {self.golden.message}"
            return Judgement(message=message, judged=output.size, inconclusive=True)
        output, golden = (to_channels_first(array, self.case.layout) for array in (output, golden))
        if (output.shape, output.dtype) != (golden.shape, golden.dtype):
            return judge(output, self.expectation())
        bits = f"u{output.dtype.itemsize}"
        differing = np.asarray(output.view(bits) != golden.view(bits))
        if not differing.any():
            return Judgement(judged=output.size)
        with np.errstate(all="ignore"):
            found = violation(comparable(output), self.expectation().at(), differing, output.size, 0)
        return replace(found, message=found.message.replace("are out of range", "differ"))

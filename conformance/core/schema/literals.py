"""Checks a case's `expect` against the reference."""

import math
from decimal import Decimal

import numpy as np

from conformance.core.errors import UserError
from conformance.core.judging.judge import judge
from conformance.core.judging.trial import Trial
from conformance.core.schema.case import Case
from conformance.core.schema.fields import Contradiction
from conformance.core.schema.inputs import check_fit, literal_array
from conformance.core.tensors import FLOATS

_FEWEST_DECIMALS = 2


def check_expect(case: Case) -> None:
    if case.expect is None:
        return
    try:
        check_fit((), case.expect, case.result_dtype)
    except Contradiction as error:
        raise UserError(str(error)) from error
    expectation = Trial(case).expectation()
    shape = next((shape for shape in expectation.shapes if math.prod(shape) == len(case.expect)), None)
    if shape is None:
        needed = expectation.shapes[0]
        raise UserError(
            f"output shape {list(needed)} needs {math.prod(needed)} values, not {len(case.expect)}"
        )
    values = case.expect
    if case.result_dtype in FLOATS:
        exact = np.ravel(expectation.at(shape).exact).tolist()
        values = [
            right if _is_rounded(typed, right) else typed for typed, right in zip(values, exact, strict=True)
        ]
    judgement = judge(literal_array(values, case.result_dtype).reshape(shape), expectation, case.tolerance)
    if judgement.violation:
        raise UserError(f"the reference disagrees: {judgement.message}")


def _is_rounded(typed: float, exact: float) -> bool:
    """Whether `typed` is `exact` to the decimals given, as 15.714 is for 110/7."""
    exponent = Decimal(repr(float(typed))).as_tuple().exponent
    return isinstance(exponent, int) and -exponent >= _FEWEST_DECIMALS and round(exact, -exponent) == typed

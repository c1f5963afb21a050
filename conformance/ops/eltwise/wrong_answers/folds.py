"""Faults in how the inputs of an eltwise are walked and combined."""

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import FLOATS, Array, layout_axes
from conformance.ops.eltwise.wrong_answers.operands import operands


def second_input_repeated(answer: Answer) -> Array:
    first, second, *later = answer.trial.inputs
    require(later and answer.spec["operation"] in ("sum", "mean"))
    return answer.to_case([first, second, *[second] * len(later)]).passing()


def mean_divided_at_each_step(answer: Answer) -> Array:
    """Each step from the third input on divides by the count, so the early inputs weigh too little."""
    count = len(operands(answer, ["mean"], None))
    require(count > 3 and answer.spec["dtype"] in FLOATS)
    divisions = [count - max(position, 2) for position in range(count)]
    return answer.to_case(operation="sum", coeff=[count**-times for times in divisions]).passing()


def last_input_on_its_first_plane(answer: Answer) -> Array:
    """The loop over some leading axes, as they are stored, leaves the last input at index 0."""
    require(answer.output.ndim > 2 and answer.output.shape == answer.trial.case.output_shape())
    require(answer.spec["channels"] == "same")
    *others, last = answer.trial.inputs
    last, found = np.broadcast_to(last, answer.output.shape), []
    for axis in layout_axes(last.ndim, answer.spec["layout"])[:-2]:
        last = np.broadcast_to(np.take(last, [0], axis), last.shape)
        found.append(answer.to_case([*others, last]).passing())
    return max(found, key=np.count_nonzero)

"""Faults in how the inputs of an eltwise are walked and combined."""

import numpy as np

from conformance.core.op.answer import Answer, require
from conformance.core.tensors import FLOATS, Array, layout_axes
from conformance.ops.eltwise.wrong_answers.floats import nan_dropped
from conformance.ops.eltwise.wrong_answers.operands import operands


def _folded(answer: Answer) -> list[Array]:
    return operands(answer, ("sum", "mean", "min", "max"), None, weighted=bool(answer.spec["coeff"]))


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
    require(answer.output.ndim > 2)
    (*others, last), found = _folded(answer), []
    for axis in layout_axes(last.ndim, answer.spec["layout"])[:-2]:
        last = np.broadcast_to(np.take(last, [0], axis), last.shape)
        found.append(answer.to_case([*others, last]).passing())
    return max(found, key=np.count_nonzero)


def inputs_past_the_third_lost(answer: Answer) -> Array:
    values = _folded(answer)
    require(len(values) > 3 and answer.spec["dtype"] in FLOATS)
    if answer.spec["operation"] == "mean":
        return answer.to_case(values[:3], operation="sum", coeff=[1 / len(values)] * 3).passing()
    if answer.spec["operation"] == "sum":
        return answer.to_case(values[:3], coeff=answer.spec["coeff"] and answer.spec["coeff"][:3]).passing()
    of_three = answer.to_case(values[:3])
    return np.asarray(of_three.passing() | nan_dropped(of_three))


def first_pair_read_past_its_end(answer: Answer) -> Array:
    """One of the first two inputs is read as if it had the output's size, so only the start is right."""
    require(len(_folded(answer)) > 2 and np.broadcast(*answer.trial.inputs[:2]).size < answer.output.size)
    return np.arange(answer.output.size).reshape(answer.output.shape) > 0


def column_of_four_taken_for_a_scalar(answer: Answer) -> Array:
    inputs = zip(answer.trial.inputs, answer.trial.backend_inputs, strict=True)
    misread = [np.full_like(x, x.flat[0]) if stored.shape == (4, 1) else x for x, stored in inputs]
    return answer.to_case(misread).passing()

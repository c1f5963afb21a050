"""The end of a reproducer: source that prints the output `y` and exits with 1 while it is wrong."""

import numpy as np

from conformance.core.judging.bias import Bias
from conformance.core.judging.failure import Failure
from conformance.core.judging.judge import within
from conformance.core.schema.case import Tolerance
from conformance.core.tensors import Array, layout_axes, layout_shape, to_layout
from conformance.explain.reproduce.literals import array_source, number
from conformance.reference.accepted import Accepted, Precision
from conformance.reference.formats import comparable

_PRINTED_ELEMENTS = 64

_SHAPE_AND_TYPE = """\
if {wrong}:
    sys.exit(f"got {{y.dtype}} {{y.shape}}, expected {dtype} {shapes}")
"""
_VALUES = """\
# Elements that were wrong: the exact value, and the intervals that a correct result may lie in.
checks = {{
{checks}
}}
wrong = 0
for index, (exact, intervals) in checks.items():
    got = y[index].item()
    if not any(low <= got <= high{or_nan} for low, high in intervals):
        print(f"at {{index}}: got {{got}}, expected {{exact}}")
        wrong = 1
sys.exit(wrong)
"""
_BIAS = """\
# The correctly rounded outputs, NaN where one does not count; and the spacing of the type at each.
expected = {expected}
steps = {steps}
bias = np.nanmean((y.astype(np.float64) - expected) / steps)
print("got     ", y.ravel()[:16], "...\\nexpected", expected.ravel()[:16], "...")
print(f"mean error {{bias:+.2f}} steps; correct code stays within {low:+.2f} to {high:+.2f}")
sys.exit(int(not {low:.3f} <= bias <= {high:.3f}))
"""


def check_source(failure: Failure, precision: Precision, tolerance: Tolerance | None) -> str:
    case, judgement = failure.trial.case, failure.judgement
    if judgement is None:
        return 'print("got", y.dtype, y.shape, "as expected: the call no longer goes wrong")\n'
    expectation = failure.trial.expectation(precision)
    shapes = [layout_shape(shape, case.layout) for shape in expectation.shapes]
    shape_and_type = _SHAPE_AND_TYPE.format(
        wrong=f"y.shape not in {shapes} or y.dtype.name != {case.result_dtype!r}",
        dtype=case.result_dtype,
        shapes=" or ".join(map(str, shapes)),
    )
    if judgement.violation in ("shape", "dtype"):
        return shape_and_type + 'print("got", y.dtype, y.shape, "as expected")\n'
    accepted = expectation.at(failure.output.shape)
    if judgement.bias:
        return shape_and_type + _mean_error(judgement.bias, accepted, case.layout)
    printing = ""
    if accepted.exact.size <= _PRINTED_ELEMENTS:
        [expected] = to_layout([np.asarray(accepted.nominal())], case.layout)
        printing = f'expected = {array_source(expected)}\nprint("got", y, "expected", expected, sep="\\n")\n'
    if limit := case.tolerance or tolerance:
        accepted = within(accepted, limit)
    return shape_and_type + printing + _values(failure, accepted)


def _mean_error(bias: Bias, accepted: Accepted, layout: str) -> str:
    """Source that checks the mean error over the elements that the judge sampled."""
    expected, steps = np.full(accepted.exact.shape, np.nan), np.ones(accepted.exact.shape)
    expected.flat[bias.sample] = comparable(accepted.nominal()).take(bias.sample)
    steps.flat[bias.sample] = bias.steps
    expected, steps = to_layout([expected, steps], layout)
    steps_source = "1" if (steps == 1).all() else array_source(steps)
    return _BIAS.format(expected=array_source(expected), steps=steps_source, low=bias.low, high=bias.high)


def _values(failure: Failure, accepted: Accepted) -> str:
    """Source that checks the worst elements of the failure."""
    assert failure.judgement is not None
    axes = layout_axes(accepted.exact.ndim, failure.trial.case.layout)
    lines, or_nan = [], ""
    for element in failure.judgement.worst:
        index = tuple(element["index"])
        intervals = _intervals(accepted, index)
        if accepted.nan_passes is not None and _at(accepted.nan_passes, accepted, index):
            intervals.append((np.nan, np.nan))
            or_nan = " or (np.isnan(got) and np.isnan(low))"
        listed = ", ".join(f"({number(low)}, {number(high)})" for low, high in intervals)
        exact = number(_at(accepted.exact, accepted, index))
        lines.append(f"    {tuple(index[axis] for axis in axes)}: ({exact}, [{listed}]),")
    return _VALUES.format(checks="\n".join(lines), or_nan=or_nan)


def _intervals(accepted: Accepted, index: tuple[int, ...]) -> list[tuple[float, float]]:
    """The distinct intervals, none of them empty, that one element may lie in."""
    ends = [
        (_at(interval.low, accepted, index), _at(interval.high, accepted, index))
        for interval in (*accepted.ranges, *accepted.ties)
    ]
    return [(low, high) for low, high in dict.fromkeys(ends) if low <= high]


def _at(array: Array, accepted: Accepted, index: tuple[int, ...]) -> float:
    """One element of an array that broadcasts to the output."""
    value: float = np.broadcast_to(array, accepted.exact.shape)[index].item()
    return value

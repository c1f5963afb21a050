"""The end of a reproducer: source that checks the whole output `y`, and exits with 1 if it is wrong."""

import textwrap
from collections.abc import Iterator

import numpy as np

from conformance.core.judging.bias import Bias
from conformance.core.judging.failure import Failure
from conformance.core.judging.judge import within
from conformance.core.judging.readings import other_readings
from conformance.core.schema.case import Tolerance
from conformance.core.tensors import Array, layout_shape, to_layout
from conformance.explain.reproduce.intervals import typed_ranges
from conformance.explain.reproduce.literals import array_source
from conformance.reference.accepted import Accepted, Precision

_ALTERNATIVE = """\
# {why}
if y.shape == {shape} and y.dtype.name == {dtype!r}:
{elements}    if right.all():
        sys.exit(0)
"""
_SHAPE_AND_TYPE = """\
if y.shape != {shape} or y.dtype.name != {dtype!r}:
    sys.exit(f"got {{y.dtype}} {{y.shape}}, expected {dtype} {shape}")
"""
_VERDICT = """\
print("got", y, "expected", expected, sep="\\n")
for index in map(tuple, np.argwhere(~right)[:5].tolist()):
    print(f"at {index}: got {y[index]!s}, expected {expected[index]!s}")
if not right.all():
    sys.exit(f"wrong elements: {np.count_nonzero(~right)} of {y.size}")
"""
_BIAS = """\
# The spacing of the type at each output; NaN where one does not count.
steps = {steps}
bias = np.nanmean((y.astype(np.float64) - expected.astype(np.float64)) / steps)
print(f"mean error {{bias:+.2f}} steps; correct code stays within {low:+.2f} to {high:+.2f}")
sys.exit(int(not {low:.3f} <= bias <= {high:.3f}))
"""


def check_source(failure: Failure, precision: Precision, tolerance: Tolerance | None) -> str:
    """The output is checked whatever the failure was: memory that is overrun need not kill the process."""
    case, judgement = failure.trial.case, failure.judgement

    def parts(accepted: Accepted) -> tuple[tuple[int, ...], str]:
        with np.errstate(all="ignore"):
            limit = case.tolerance or tolerance
            elements = _elements(within(accepted, limit) if limit else accepted, case.layout)
        return layout_shape(accepted.exact.shape, case.layout), elements

    main, source = expected_of(failure, precision), ""
    shape, elements = parts(main)
    seen = {(shape, elements)}
    for why, accepted in _alternatives(failure, precision):
        if (other := parts(accepted)) not in seen:
            seen.add(other)
            indented = textwrap.indent(other[1], "    ")
            source += _ALTERNATIVE.format(why=why, shape=other[0], dtype=case.result_dtype, elements=indented)
    source += _SHAPE_AND_TYPE.format(shape=shape, dtype=case.result_dtype) + elements + _VERDICT
    if judgement and judgement.bias:
        source += _mean_error(judgement.bias, main.exact.shape, case.layout)
    return source


def expected_of(failure: Failure, precision: Precision) -> Accepted:
    """What is accepted at the shape of the failure's output; at the exact shape, if that one is wrong."""
    expectation = failure.trial.expectation(precision)
    fits = failure.judgement and failure.output.shape in expectation.shapes
    return expectation.at(failure.output.shape if fits else None)


def _alternatives(failure: Failure, precision: Precision) -> Iterator[tuple[str, Accepted]]:
    """Every whole output that the run would not hold against the backend, each with the reason."""
    own = failure.trial.expectation(precision)
    for shape in own.shapes:
        yield "A length lies on a tie, so this shape is correct too.", own.at(shape)
    for trial in other_readings(failure.trial, failure.open_keys):
        other = trial.expectation(precision)
        for shape in other.shapes:
            yield "The specification can also be read to mean this.", other.at(shape)


def _literal(array: Array, shape: tuple[int, ...], layout: str) -> str:
    return array_source(to_layout([np.broadcast_to(array, shape)], layout)[0])


def _elements(accepted: Accepted, layout: str) -> str:
    """Source that sets `expected`, and `right` to which elements pass."""

    def literal(array: Array) -> str:
        return _literal(array, accepted.exact.shape, layout)

    expected = accepted.nominal()
    main, *others = typed_ranges(accepted)
    lines = [f"expected = {literal(expected)}"]
    if all(
        ((end == expected) | ((end != end) & (expected != expected))).all() for end in (main.low, main.high)
    ):
        lines.append("right = y == expected")
    else:
        lines.append("# Correct code may round its way to anything from low to high.")
        lines += [
            f"low = {literal(main.low)}",
            f"high = {literal(main.high)}",
            "right = (low <= y) & (y <= high)",
        ]
    for other in others:
        lines.append("# These are correct too, as on the other side of a tie.")
        lines += [f"low = {literal(other.low)}", f"high = {literal(other.high)}"]
        lines.append("right |= (low <= y) & (y <= high)")
    if accepted.nan_passes is not None and accepted.nan_passes.any():
        as_expected = (accepted.nan_passes == (expected != expected)).all()
        where = "np.isnan(expected)" if as_expected else literal(accepted.nan_passes)
        lines.append(f"right |= np.isnan(y) & {where}")
    if accepted.judged is not None and not accepted.judged.all():
        lines += ["# The op defines no output for these.", f"right |= {literal(~accepted.judged)}"]
    return "\n".join(lines) + "\n"


def _mean_error(bias: Bias, shape: tuple[int, ...], layout: str) -> str:
    """Source that checks the mean error over the elements that the judge sampled."""
    steps = np.full(shape, np.nan)
    steps.flat[bias.sample] = bias.steps
    return _BIAS.format(steps=_literal(steps, shape, layout), low=bias.low, high=bias.high)

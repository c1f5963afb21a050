"""What a bug report shows of one failure: what was expected, what came, and how to see it again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from conformance.core.judging.failure import Failure
from conformance.core.results.records import Result
from conformance.core.schema.case import Tolerance
from conformance.core.tensors import Array, layout_shape, to_layout
from conformance.explain.reproduce.case_files import case_file
from conformance.explain.reproduce.checks import expected_of
from conformance.explain.reproduce.confirming import Smallest
from conformance.explain.reproduce.script import has_script, script
from conformance.reference.accepted import Precision
from conformance.run.backend import Backend

_PRINTED_ELEMENTS = 100


@dataclass(frozen=True)
class Evidence:
    call: str
    outputs: str
    """Expected and got, as lines of plain text."""
    script: str = ""
    """Empty where the backend has none."""
    inputs: str = ""
    """This and the case file stand in for the script."""
    case_file: str = ""
    shrunk: bool = False
    steady: bool = True
    """False for a script that was seen to pass on some runs."""

    def censored(self, censor: Callable[[str], str]) -> "Evidence":
        texts = self.call, self.outputs, self.script, self.inputs, self.case_file
        call, outputs, source, inputs, cases = map(censor, texts)
        return Evidence(call, outputs, source, inputs, cases, self.shrunk, self.steady)


def evidence_of(backend: Backend, smallest: Smallest, cause: str, tolerance: Tolerance | None) -> Evidence:
    failure = smallest.failure
    trial = failure.trial
    call = failure.outcome.call or next(
        one.text for one in backend.calls(trial) if one.route == failure.route
    )
    outputs = _outputs(failure, backend.precision)
    if has_script(backend):
        source = script(backend, failure, cause, tolerance, smallest.repeated)
        return Evidence(call, outputs, source, shrunk=True, steady=smallest.steady)
    inputs = "\n".join(_array(f"input {number}", x) for number, x in enumerate(trial.backend_inputs))
    case = trial.case.changed(tolerance=trial.case.tolerance or tolerance)
    return Evidence(call, outputs, inputs=inputs, case_file=case_file([case]), shrunk=True)


def stored_evidence(result: Result) -> Evidence:
    """What the run itself recorded, for a backend that cannot be run here."""
    lines = []
    for element in result.get("worst", ()):
        low, high = element["low"], element["high"]
        expected = low if low == high else f"{low} to {high}"
        lines.append(f"at {element['index']} (channels first): got {element['actual']}, expected {expected}")
    outputs = "\n".join(lines) or f"{result['verdict']}: {result.get('message', '')}"
    return Evidence(result.get("call", ""), outputs, result.get("reproducer", ""))


def _outputs(failure: Failure, precision: Precision) -> str:
    case, judgement, output = failure.trial.case, failure.judgement, failure.outcome.output
    [expected] = to_layout([expected_of(failure, precision).nominal()], case.layout)
    lines = [_array("expected", expected)]
    if judgement is None or output is None:
        return "\n".join([*lines, f"got no output ({failure.verdict}): {failure.outcome.message}"])
    lines.append(_array("got", output))
    if judgement.bias:
        lines.append(str(judgement.bias))
    if judgement.worst:
        lines.append(f"wrong elements: {judgement.out:,} of {output.size:,}; the worst:")
    for element in judgement.worst:
        index = layout_shape(tuple(element["index"]), case.layout)
        lines.append(f"at {index}: got {output[index]!s}, expected {expected[index]!s}")
    return "\n".join(lines)


def _array(name: str, array: Array) -> str:
    heading = f"{name}: {array.dtype.name} {array.shape}"
    if array.size > _PRINTED_ELEMENTS:
        return heading
    return f"{heading}\n{np.array2string(array, 100, separator=', ', formatter={'all': str})}"

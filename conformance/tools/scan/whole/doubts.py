"""The nodes of ours that no run shows: those in subgraphs, and those that compute constants.

The right outputs rest on the baseline for them, so it is tried on each of them alone.
"""

from collections.abc import Sequence

from conformance.core.judging.trial import Trial
from conformance.formats.nodes import Node, case_of
from conformance.run.attempts import attempts
from conformance.tools.scan.case_file import merge, short
from conformance.tools.scan.whole.model import Runner


def doubt(baseline: Runner, nodes: Sequence[Node]) -> str:
    """Why the baseline's outputs may not be the right ones, or nothing."""
    shown = {id(node) for node in baseline.model.flow.nodes.values()}
    for merged in merge([node for node in nodes if id(node) not in shown]):
        case = case_of(merged.entry)
        stated = merged.entry.get("inputs", ())
        inputs = [tensor.get("values", seeded) for tensor, seeded in zip(stated, case.arrays(), strict=True)]
        verdicts = {attempt.verdict for attempt in attempts(baseline.backend, Trial(case, inputs))}
        if "fail" in verdicts and "pass" not in verdicts:
            node = merged.nodes[0]
            return (
                f"{short(node.kind)} {short(node.name)} cannot be watched in the running model, "
                f"and the baseline, {baseline.backend.name}, gets it wrong on its own"
            )
    return ""

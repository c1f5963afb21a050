"""A runtime's verdict on a whole model, in words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from conformance.core.results.wording import counted
from conformance.tools.scan.case_file import short
from conformance.tools.scan.outcomes import wrapped
from conformance.tools.scan.whole.rounding import Gap, agree
from conformance.tools.scan.whole.session import Judged
from conformance.tools.scan.whole.verdict import ONLY_BY_DEFAULT, Problem, State, Verdict

HEADINGS: dict[State, str] = {
    "right": "RIGHT",
    "ties": "RIGHT up to ties",
    "inconclusive": "INCONCLUSIVE",
    "wrong": "WRONG",
    "fails to run": "FAILS to run",
    "fails to load": "FAILS to load",
}
_PROBLEMS_SHOWN = 8
_LONGEST_MESSAGE = 400


def size_of(gap: Gap) -> str:
    if gap.shapes:
        return f"has shape {gap.shapes[0]}, not {gap.shapes[1]}"
    if math.isinf(gap.error):
        return "has a NaN or an infinity where it should not"
    if gap.in_steps:
        return f"is off by {gap.error:.3g} quantization {'step' if gap.error == 1 else 'steps'}"
    return f"is off by {gap.error:.3g}, where values reach {gap.magnitude:.3g}"


def node_line(problem: Problem, baseline: str) -> str:
    line = f"{short(problem.kind)} {short(problem.name)}"
    if problem.gap:
        line += f" {size_of(problem.gap)}"
    if problem.is_slight:
        line += ", which is out of range but slight"
    if problem.gap and not problem.judged:
        line += f". The suite does not judge this op, and compares it with the baseline, {baseline}"
    if problem.cause:
        line += f". Cause: {problem.cause.rstrip('.')}"
    return line + (f" (known: {problem.known})." if problem.known else ".")


def verdict_lines(judged: Judged) -> Iterator[str]:
    verdict = judged.verdict
    yield wrapped(f"{judged.backend} {judged.version}: {HEADINGS[verdict.state]}")
    yield from (wrapped(line, "  ") for line in _details(verdict, judged))
    if other := verdict.as_written:
        line = f"With {judged.setting}: {HEADINGS[other.state]}"
        first = other.first_wrong
        if first and verdict.first_wrong and first.tensor == verdict.first_wrong.tensor:
            line += " at the same node."
        else:
            line += f". {_outputs(other)}"
            line += f" First wrong node: {node_line(first, judged.baseline)}" if first else ""
        yield wrapped(line, "  ")


def _details(verdict: Verdict, judged: Judged) -> Iterator[str]:
    first = verdict.first_wrong
    message = verdict.message[:_LONGEST_MESSAGE] + ("..." if verdict.message[_LONGEST_MESSAGE:] else "")
    if verdict.state in ("fails to load", "fails to run"):
        yield (
            message
            if verdict.state == "fails to load"
            else f"It loads, and then on {verdict.inputs}: {message}"
        )
        if first:
            yield f"It works up to the node before {node_line(first, judged.baseline)}"
        return
    yield f"It loads. {_outputs(verdict)}"
    if message:
        yield f"{message[0].upper()}{message[1:]}."
    if first:
        yield f"First wrong node: {node_line(first, judged.baseline)}"
    if verdict.state == "ties":
        yield "Every node is right, but one takes the other side of a tie, or a second reading of its op."


def _outputs(verdict: Verdict) -> str:
    line = outputs_line(verdict.outputs, verdict.inputs)
    return f"{line} Other inputs may show the fault." if verdict.is_wrong and agree(verdict.outputs) else line


def outputs_line(outputs: Mapping[str, Gap], inputs: str) -> str:
    """Names the output that is furthest past what rounding explains."""
    if not outputs:
        return ""
    name, worst = max(outputs.items(), key=lambda pair: (pair[1].excess, pair[1].error))
    if not worst.error:
        return f"On {inputs}, the outputs are exact."
    line = f"On {inputs}, output {short(name)} {size_of(worst)}"
    return f"{line}: within rounding." if worst.is_rounding else f"{line}."


def problem_lines(judged: Judged, everything: bool) -> Iterator[str]:
    """Those that the verdict names alone are not repeated."""
    verdict = judged.verdict
    if not verdict.problems or verdict.problems == [verdict.first_wrong]:
        return
    yield ""
    yield f"{counted(len(verdict.problems), 'problem node')} on {judged.backend}"
    listed: list[Problem] = []
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for problem in sorted(verdict.problems, key=lambda problem: problem.is_slight):
        if problem.is_last_digits and not everything:
            tallies["Out of range only in the last digits"][short(problem.kind)] += 1
        elif problem.cause == ONLY_BY_DEFAULT and not everything:
            tallies[f"Only with {ONLY_BY_DEFAULT}"][short(problem.kind)] += 1
        else:
            listed.append(problem)
    shown = listed if everything else listed[:_PROBLEMS_SHOWN]
    yield from (wrapped(node_line(problem, judged.baseline), "  ") for problem in shown)
    if hidden := len(listed) - len(shown):
        yield f"  and {hidden:,} more; --all lists every one"
    for heading, kinds in tallies.items():
        tally = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        yield wrapped(f"{heading}: {tally}.", "  ")

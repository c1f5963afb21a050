"""The backends that cannot be given the file: an ordinary run judges each node's case on them."""

import io
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from conformance.core.results.reading import RESULTS_NAME, Run
from conformance.core.results.wording import counted
from conformance.run.settings import Settings
from conformance.run.targets import Target
from conformance.tools.scan.case_file import MergedCase, short
from conformance.tools.scan.outcomes import CaseOutcome, lost_cases, outcomes, wrapped


@dataclass
class NodeByNode:
    status: int = 0
    """The run's exit status."""
    outcomes: dict[str, dict[str, CaseOutcome]] = field(default_factory=dict)
    """By case and backend."""
    lost: dict[str, set[str]] = field(default_factory=dict)
    """By backend, the cases that none of its calls gets right."""

    def state(self, backend: str) -> Literal["wrong", "no node is wrong", "no node is judged"]:
        if self.lost[backend]:
            return "wrong"
        states = {each[backend].state for each in self.outcomes.values()}
        return "no node is judged" if states <= {"unsupported", "not run"} else "no node is wrong"


def run_cases(
    file: Path, cases: Sequence[MergedCase], targets: list[Target], settings: Settings
) -> NodeByNode:
    from conformance.plugin.standalone import INTERRUPTED, run

    changes = {"cases": [file.absolute()], "backends": targets, "declining_is_an_answer": True}
    changes["backends_are_optional"] = not settings.backends
    before = _last_written(settings.out / RESULTS_NAME)
    # A run's own summary says PASSED of known faults, which break a model all the same.
    with redirect_stdout(io.StringIO()) as summary:
        status = run(settings.model_copy(update=changes))
    if status not in (0, 1):
        print(summary.getvalue())
    if status == INTERRUPTED or _last_written(settings.out / RESULTS_NAME) == before:
        return NodeByNode(status)
    results = Run(settings.out)
    return NodeByNode(status, outcomes(results, cases), lost_cases(results))


def _last_written(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def verdict_lines(found: NodeByNode, cases: Sequence[MergedCase]) -> Iterator[str]:
    for backend, lost in found.lost.items():
        nodes = [
            (node, case.name, found.outcomes[case.name][backend]) for case in cases for node in case.nodes
        ]
        wrong = [(node, outcome) for node, case, outcome in nodes if case in lost]
        states = [outcome.state for _, case, outcome in nodes if case not in lost]
        counts = {
            "right": states.count("reproduces") + states.count("ties"),
            "wrong": len(wrong),
            "wrong by only some of its calls": states.count("differs") + states.count("fails"),
            "inconclusive": states.count("inconclusive"),
            "without a call": states.count("unsupported"),
            "not run": states.count("not run"),
        }
        yield wrapped(f"{backend}, node by node: {'WRONG' if wrong else found.state(backend)}")
        tally = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        yield wrapped(
            f"It is not given the file. Of {counted(len(nodes), 'node')} on seeded inputs: {tally}.", "  "
        )
        for node, outcome in wrong[:1]:
            yield wrapped(f"First wrong node: {short(node.kind)} {short(node.name)}: {outcome.detail}", "  ")

"""One benchmark run: starts the backends, times each case, and writes the table and bench.jsonl."""

import json
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from conformance.core.errors import UserError
from conformance.core.judging.trial import Trial
from conformance.core.results.folder import locked, write_whole
from conformance.core.results.wording import printable
from conformance.core.schema.case import Case
from conformance.core.schema.loader import CORPUS, Loader, case_files
from conformance.run import environment
from conformance.run.backend import Backend
from conformance.run.fleet import Fleet
from conformance.run.settings import Settings
from conformance.tools.bench.bandwidth import copy_seconds, cores
from conformance.tools.bench.goals import Comparison, standing
from conformance.tools.bench.timing import Route, Timed, fastest, time_case
from conformance.tools.bench.wording import Table, Wrong, remarks, went_wrong

FORMAT = 1
WORKLOADS = CORPUS.with_name("benchmarks")
LONGEST_BUDGET = 10
OURS = "opencl"
FRAMEWORKS = ("tensorflow", "torch", "opencv", "opencv-dnn", "onnxruntime")


@dataclass
class Findings:
    records: list[dict[str, Any]] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    wrong: list[Wrong] = field(default_factory=list)


def bench(settings: Settings, budget: float, show: Callable[[str], None]) -> int:
    """Returns the exit status."""
    if not 0 <= budget <= LONGEST_BUDGET:
        raise UserError(f"--budget needs 0 to {LONGEST_BUDGET} seconds")
    loaded = Loader(settings.tier).load_all(case_files(settings.case_paths or [WORKLOADS]))
    cases = [case for case in loaded if settings.wants(case.id, case.op)]
    if not cases:
        raise UserError("no case is selected")
    settings.check_selection(cases)
    path = settings.out / "bench.jsonl"
    with locked(settings.out), _started(settings) as fleet:
        backends = fleet.backends
        subject = next((backend for backend in backends if backend.target.builtin == OURS), backends[0])
        findings = _time_cases(cases, subject, backends, budget, show)
        write_whole(path, (json.dumps(record) + "\n" for record in findings.records))

    left_out = {name: why for name, why in fleet.left_out.items() if name in (OURS, *FRAMEWORKS)}
    goals = standing(findings.comparisons) if subject.target.builtin == OURS and len(backends) > 1 else ()
    show(printable("\n".join(["", *remarks(findings.wrong, left_out), *goals, f"Figures: {path}"])))
    if any(route.backend is subject and route.verdict != "inconclusive" for _, route, _ in findings.wrong):
        return 1
    if not findings.records:
        raise UserError("nothing was timed: every case was declined")
    return 0


def _time_cases(
    cases: Sequence[Case],
    subject: Backend,
    backends: Sequence[Backend],
    budget: float,
    show: Callable[[str], None],
) -> Findings:
    findings, table = Findings(), Table(max(len(case.id) for case in cases), subject)
    show(printable(table.heading()))
    for case in cases:
        # A sweep is timed on its last and largest member.
        *_, step = case.steps()
        timed = time_case(Trial(step), subject, backends, budget)
        comparison = _compared(case.id, timed, subject, budget)
        findings.records += [_record(case.id, timed, route) for route in timed.routes if route.samples]
        findings.comparisons += [comparison] if comparison else []
        findings.wrong += went_wrong(case.id, timed, subject)
        show(printable(table.row(case.id, timed, comparison)))
    return findings


@contextmanager
def _started(settings: Settings) -> Iterator[Fleet]:
    """The backends, ready and frozen."""
    fleet = Fleet(settings)
    if not settings.backends:
        fleet.backends = [backend for backend in fleet.backends if backend.name in (OURS, *FRAMEWORKS)]
    for backend in fleet.backends:
        if not backend.adapter.live:
            raise UserError(f"backend {backend.name} only holds stored outputs, so it cannot be timed")
        backend.adapter.timed = True
    try:
        fleet.start(fleet.names(), ())
        for backend in fleet.backends:
            backend.freeze(True)
        yield fleet
    finally:
        for backend in fleet.backends:
            backend.freeze(False)
        fleet.close()


def _record(case_id: str, timed: Timed, route: Route) -> dict[str, Any]:
    """Each line stands alone, so that files from several machines can be joined."""
    record: dict[str, Any] = {
        "format": FORMAT,
        "case": case_id,
        "op": timed.trial.case.op,
        "backend": route.backend.name,
        "route": route.call.route if route.call else "",
        "verdict": route.verdict,
        "seconds": route.seconds,
        "least_seconds": min(route.samples),
        "samples": len(route.samples),
        "bytes": timed.bytes,
        "version": route.backend.version,
        "device": route.backend.about.get("device", ""),
        "cpu": environment.machine()["cpu"],
        "cores": cores(),
    }
    if route.with_transfers:
        record["seconds_with_transfers"] = statistics.median(route.with_transfers)
    return record


def _compared(case_id: str, timed: Timed, subject: Backend, budget: float) -> Comparison | None:
    best = {
        backend.name: route
        for backend in {route.backend for route in timed.routes}
        if (route := fastest([route for route in timed.routes if route.backend is backend]))
    }
    if not (own := best.pop(subject.name, None)):
        return None
    return Comparison(
        case_id,
        timed.trial.case.op,
        len(timed.trial.inputs),
        timed.bytes,
        own.seconds,
        statistics.median(own.with_transfers) if own.with_transfers else None,
        copy_seconds(timed.bytes, budget),
        {name: route.seconds for name, route in best.items()},
    )

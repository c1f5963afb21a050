"""One benchmark run: starts the backends, times each case, and writes the table and bench.jsonl."""

import json
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from conformance.bench.bandwidth import copy_seconds, cores
from conformance.bench.goals import Comparison, standing
from conformance.bench.timing import Route, Timed, fastest, time_case
from conformance.engine import environment
from conformance.engine.backend import Backend
from conformance.engine.fleet import Fleet
from conformance.engine.settings import Settings
from conformance.engine.trial import Trial
from conformance.errors import UserError
from conformance.results.folder import locked, write_whole
from conformance.results.wording import printable
from conformance.results.writing import now
from conformance.schema.loader import CORPUS, Loader, case_files

FORMAT = 1
WORKLOADS = CORPUS.with_name("benchmarks")
LONGEST_BUDGET = 10
OURS = "opencl"
FRAMEWORKS = ("tensorflow", "torch", "opencv", "opencv-dnn", "onnxruntime")


def bench(settings: Settings, budget: float, show: Callable[[str], None]) -> int:
    """Returns the exit status."""
    if not 0 <= budget <= LONGEST_BUDGET:
        raise UserError(f"--budget needs 0 to {LONGEST_BUDGET} seconds")
    loaded = Loader(settings.tier).load_all(case_files(settings.case_paths or [WORKLOADS]))
    cases = [case for case in loaded if settings.wants(case.id, case.op)]
    if not cases:
        raise UserError("no case is selected")
    path = settings.out / "bench.jsonl"
    with locked(settings.out):
        fleet = Fleet(settings)
        try:
            backends = _started(fleet)
            subject = next((backend for backend in backends if backend.target.builtin == OURS), backends[0])
            lines, comparisons, wrong = [_header(backends)], [], []
            width = max(len(case.id) for case in cases)
            show(
                _row(width, "case", f"{subject.name} ms", "+ transfers", "of a copy", "other ms", "ratio", "")
            )
            for case in cases:
                # A sweep is timed on its last and largest member.
                *_, step = case.steps()
                timed = time_case(Trial(step), subject, backends, budget)
                lines += [_record(case.id, timed, route) for route in timed.routes]
                wrong += _wrong(case.id, timed, subject)
                comparison = _compared(case.id, timed, subject, budget)
                comparisons += [comparison] if comparison else []
                show(printable(_case_row(width, case.id, timed, subject, comparison)))
        finally:
            for backend in fleet.backends:
                backend.freeze(False)
            fleet.close()
        write_whole(path, (json.dumps(line) + "\n" for line in lines))

    show("")
    for line in _remarks(fleet, wrong):
        show(printable(line))
    for line in standing(comparisons) if subject.target.builtin == OURS and len(backends) > 1 else ():
        show(printable(line))
    show(f"Figures: {path}")
    if any(route.backend is subject for _, route, _ in wrong):
        return 1
    if not any("seconds" in line for line in lines):
        raise UserError("nothing was timed: every case was declined")
    return 0


def _started(fleet: Fleet) -> list[Backend]:
    if not fleet.settings.backends:
        fleet.backends = [backend for backend in fleet.backends if backend.name in (OURS, *FRAMEWORKS)]
    for backend in fleet.backends:
        if not backend.adapter.live:
            raise UserError(f"backend {backend.name} only holds stored outputs, so it cannot be timed")
        backend.adapter.timed = True
    fleet.start(fleet.names(), ())
    for backend in fleet.backends:
        backend.freeze(True)
    return fleet.backends


def _header(backends: Sequence[Backend]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "started": now(),
        "machine": environment.machine(),
        "threads": cores(),
        "libraries": environment.libraries(),
        "backends": {backend.name: environment.backend_info(backend) for backend in backends},
    }


def _record(case_id: str, timed: Timed, route: Route) -> dict[str, Any]:
    record: dict[str, Any] = {
        "case": case_id,
        "op": timed.trial.case.op,
        "backend": route.backend.name,
        "route": route.call.route if route.call else "",
        "verdict": route.verdict,
        "bytes": timed.bytes,
    }
    if route.samples:
        record |= {
            "seconds": route.seconds,
            "least_seconds": min(route.samples),
            "samples": len(route.samples),
        }
    if route.with_transfers:
        record["seconds_with_transfers"] = statistics.median(route.with_transfers)
    return record | ({"message": route.message} if route.message else {})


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


def _row(width: int, case: str, *cells: str) -> str:
    return "  ".join([case.ljust(width), *(cell.rjust(11) for cell in cells[:-1]), cells[-1]]).rstrip()


def _milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds * 1000:.3f}"


def _case_row(width: int, case_id: str, timed: Timed, subject: Backend, comparison: Comparison | None) -> str:
    own = [next(route.verdict for route in timed.routes if route.backend is subject), "", ""]
    ratio = comparison and comparison.ratio()
    if comparison:
        own = [
            *map(_milliseconds, (comparison.seconds, comparison.with_transfers)),
            f"{comparison.copy_share:.0%}",
        ]
    rival = fastest([route for route in timed.routes if route.backend is not subject])
    named = f"{rival.backend.name} ({rival.call.route})" if rival and rival.call else ""
    return _row(
        width,
        case_id,
        *own,
        _milliseconds(rival.seconds if rival else None),
        f"{ratio:.2f}x" if ratio else "",
        named,
    )


def _wrong(case_id: str, timed: Timed, subject: Backend) -> Iterator[tuple[str, Route, bool]]:
    """The routes that went wrong, each with whether leaving it out may have changed a ratio."""
    rival = fastest([route for route in timed.routes if route.backend is not subject])
    for route in timed.routes:
        if route.verdict not in ("pass", "unsupported"):
            beaten = (
                rival and route.samples and route.backend is not subject and route.seconds > rival.seconds
            )
            yield case_id, route, not beaten


def _remarks(fleet: Fleet, wrong: Sequence[tuple[str, Route, bool]]) -> Iterator[str]:
    if slower := sum(not notable for _, _, notable in wrong):
        yield f"Not compared: {slower} routes whose output does not pass, all slower than one whose output does."
    for case_id, route, notable in wrong:
        if not notable:
            continue
        taken = f" in {_milliseconds(route.seconds)} ms" if route.samples else ""
        name = f"{route.backend.name} ({route.call.route if route.call else ''})"
        yield f"Not compared: {case_id} on {name}, {route.verdict}{taken}: {route.message.partition(';')[0][:100]}"
    for name, reason in fleet.left_out.items():
        if name in (OURS, *FRAMEWORKS):
            yield f"Left out {name}: {reason}"

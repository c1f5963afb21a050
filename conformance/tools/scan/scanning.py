"""`conformance scan`: a model becomes a case file, an ordinary run judges it, its nodes get the verdicts."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from conformance.core.errors import UserError
from conformance.core.results.folder import locked, write_whole, writing
from conformance.core.results.reading import RESULTS_NAME, Run
from conformance.core.results.wording import printable
from conformance.core.results.writing import PREVIOUS_NAME
from conformance.core.schema.loader import SUFFIXES
from conformance.formats.nodes import Reading
from conformance.formats.request import ScanRequest
from conformance.run.settings import Settings
from conformance.tools.scan.case_file import MergedCase, check_replaceable, merge, write_cases
from conformance.tools.scan.outcomes import CaseOutcome, by_outcome, outcomes, overview, unstated
from conformance.tools.scan.reading import read_model

FORMAT = 1
NODES_NAME = "scan.json"
CASES_NAME = "cases.yaml"

_FEW_NODES = 40
_OPENING = '{\n "written_by": "conformance scan"'


def scan(request: ScanRequest, settings: Settings, file: Path | None, judging: bool, everything: bool) -> int:
    """Writes a model's cases to `file`, runs them if `judging`, and returns the exit status."""
    file = file or settings.out / CASES_NAME
    if file.suffix.lower() not in SUFFIXES:
        raise UserError(f"--cases {file}: the name must end in .yaml")
    check_replaceable(file)
    _check_folder(settings.out)
    memory = int(settings.memory * 2**30) if settings.memory else psutil.virtual_memory().total // 2
    try:
        reading = read_model(request, memory, settings.timeout)
    except UserError as error:
        raise UserError(*map(printable, error.problems)) from error
    cases, status = merge(reading.nodes), 0
    found: dict[str, dict[str, CaseOutcome]] = {}
    with locked(settings.out):
        if cases:
            write_cases(file, cases)
        _write_nodes(settings.out, request, reading, cases, found)
    if cases and judging:
        from conformance.plugin.standalone import INTERRUPTED, run

        before = _last_written(settings.out / RESULTS_NAME)
        status = run(settings.model_copy(update={"cases": [file.absolute()], "declining_is_an_answer": True}))
        if status == INTERRUPTED or _last_written(settings.out / RESULTS_NAME) == before:
            return status
        found = outcomes(Run(settings.out), cases)
        _write_nodes(settings.out, request, reading, cases, found)
        print()
    _print_nodes(reading, cases, found, everything or len(reading.nodes) <= _FEW_NODES)
    if cases:
        print(f"Cases: {file}")
    print(f"Nodes: {settings.out / NODES_NAME}")
    if not cases:
        raise UserError(
            f"{request.path}: nothing to judge: no resize, prior-box or eltwise node could be stated"
        )
    return status


def _print_nodes(
    reading: Reading,
    cases: Sequence[MergedCase],
    found: Mapping[str, Mapping[str, CaseOutcome]],
    everything: bool,
) -> None:
    lines = [
        *overview(reading, cases),
        *by_outcome(cases, found, everything),
        *unstated(reading.nodes, everything),
    ]
    print("\n".join(lines), end="\n\n")


def _last_written(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _check_folder(out: Path) -> None:
    """A run replaces the results and the report of an earlier one; nothing else may have their names."""
    with writing(out):
        nodes = out / NODES_NAME
        foreign = [nodes] if nodes.exists() and not nodes.read_bytes().startswith(_OPENING.encode()) else []
        for path in (out / RESULTS_NAME, out / PREVIOUS_NAME):
            try:
                if path.exists():
                    Run(path)
            except UserError:
                foreign.append(path)
        if (out / "index.html").exists() and not (out / RESULTS_NAME).exists():
            foreign.append(out / "index.html")
    if foreign:
        raise UserError(f"{foreign[0]} was not written by conformance; move it, or choose another --out")


def _write_nodes(
    out: Path,
    request: ScanRequest,
    reading: Reading,
    cases: Sequence[MergedCase],
    found: Mapping[str, Mapping[str, CaseOutcome]],
) -> None:
    case_of = {id(node): case.name for case in cases for node in case.nodes}
    nodes = []
    for node in reading.nodes:
        record: dict[str, object] = {"name": node.name, "op": node.kind}
        if case := case_of.get(id(node)):
            backends = {name: each._asdict() for name, each in found.get(case, {}).items()}
            nodes.append(record | {"case": case, "backends": backends})
        else:
            nodes.append(record | {"reason": node.reason})
    content = {"written_by": "conformance scan", "format": FORMAT, "model": request.path}
    content |= {"notes": reading.notes, "others": reading.others, "nodes": nodes}
    write_whole(out / NODES_NAME, json.dumps(content, indent=1) + "\n")

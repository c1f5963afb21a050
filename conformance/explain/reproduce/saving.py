"""Saves a shrunk failure as a case file, a script and a bug report."""

from pathlib import Path

from conformance.core.errors import forgiving
from conformance.core.known.entries import Divergence
from conformance.core.names import file_name
from conformance.core.results.folder import write_whole
from conformance.core.results.wording import printable
from conformance.core.schema.case import Tolerance
from conformance.explain.reproduce.bug_report import BugReport, title_from
from conformance.explain.reproduce.case_files import case_file
from conformance.explain.reproduce.confirming import Smallest
from conformance.explain.reproduce.evidence import Evidence, evidence_of
from conformance.explain.reproduce.script import release_of
from conformance.run.backend import Backend
from conformance.run.environment import machine


def save(
    backend: Backend,
    smallest: Smallest,
    cause: str,
    folder: Path,
    tolerance: Tolerance | None,
    divergence: Divergence | None = None,
) -> str:
    """Writes the files into `folder`, and returns a summary for the user."""
    failure = smallest.failure
    case = failure.trial.case
    stem = file_name(" ".join((backend.name, case.id, failure.route)))
    note = f"{backend.name} {backend.version}: {cause}"
    files = {
        f"{stem}.yaml": case_file([case.changed(name=stem, note=note, tolerance=case.tolerance or tolerance)])
    }
    errors: list[str] = []
    with forgiving(errors, "the script and the report"):
        evidence = evidence_of(backend, smallest, cause, tolerance)
        if evidence.script:
            files[f"{stem}.py"] = evidence.script
        files[f"{stem}.md"] = _report(
            backend, title_from(case.op, cause), cause, evidence, divergence
        ).markdown()
    for name, text in files.items():
        write_whole(folder / name, text)
    shapes = " and ".join(str(tensor.shape) for tensor in case.inputs) or "no input"
    lines = [
        f"{failure.verdict}: {case.id} on {backend.name} ({failure.route})",
        f"  cause: {cause}",
        f"  case:  {shapes} to {list(case.output_shape())}",
        f"  seen:  {(failure.judgement or failure.outcome).message.splitlines()[0]}",
        *(f"  wrote: {folder / name}" for name in files),
        *(f"  note:  {backend.secrets.scrub(error)}" for error in errors),
    ]
    return printable("\n".join(lines))


def _report(
    backend: Backend, title: str, cause: str, evidence: Evidence, known: Divergence | None
) -> BugReport:
    hardware = machine()
    versions = [release_of(backend), f"{hardware['cpu']}, {hardware['system']}"]
    if known is None:
        return BugReport(title, cause, versions, evidence)
    is_difference = known.kind == "difference"
    return BugReport(
        known.title or title, cause, versions, evidence, known.source, known.upstream, is_difference
    )

"""Saves a shrunk failure as a case file and a script."""

from pathlib import Path

from conformance.core.errors import forgiving
from conformance.core.judging.failure import Failure
from conformance.core.names import file_name
from conformance.core.results.folder import write_whole
from conformance.core.results.wording import printable
from conformance.core.schema.case import Tolerance
from conformance.explain.reproduce.case_files import case_file
from conformance.explain.reproduce.script import has_script, script
from conformance.run.backend import Backend


def save(backend: Backend, failure: Failure, cause: str, folder: Path, tolerance: Tolerance | None) -> str:
    """Writes the case file and the script into `folder`, and returns a summary for the user."""
    case = failure.trial.case
    stem = file_name(" ".join((backend.name, case.id, failure.route)))
    note = f"{backend.name} {backend.version}: {cause}"
    files = {
        f"{stem}.yaml": case_file([case.changed(name=stem, note=note, tolerance=case.tolerance or tolerance)])
    }
    errors: list[str] = []
    if has_script(backend):
        with forgiving(errors, "the script"):
            files[f"{stem}.py"] = script(backend, failure, cause, tolerance)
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

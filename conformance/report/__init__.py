"""The HTML report: one self-contained file, built from results alone."""

import re
from collections.abc import Sequence
from pathlib import Path

from conformance.errors import UserError
from conformance.results.folder import write_whole, writing
from conformance.results.reading import Run

REPORT_NAME = "index.html"
GENERATOR = "vision-op-conformance"
"""Every file of ours names it as its generator, near the top."""


def is_ours(path: Path) -> bool:
    with writing(path), path.open("rb") as file:
        start = file.read(1024)
    return not start or re.search(rf'"generator"(: | content=)"{GENERATOR}"'.encode(), start) is not None


def check_replaceable(folder: Path, name: str = REPORT_NAME) -> None:
    """Raises `UserError` if the folder's index.html is not a report of ours."""
    path = folder / name
    with writing(path):
        if path.exists() and not is_ours(path):
            raise UserError(f"{path} is not a conformance report; move it away, or choose another --out")


def write_unfinished(folder: Path) -> None:
    """Stands in for the report while a run is under way, and after one that was killed."""
    import shlex

    from conformance.report.pages import render

    rebuild = shlex.join(["conformance", "report", str(folder.absolute())])
    write_whole(folder / REPORT_NAME, render("unfinished.html", rebuild=rebuild))


def write_report(runs: Sequence[Run], folder: Path) -> None:
    from conformance.report.run_page import run_page
    from conformance.results.merging import Merged

    write_whole(folder / REPORT_NAME, run_page(Merged(runs)).html)

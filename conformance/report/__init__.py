"""The HTML report."""

from collections.abc import Sequence
from pathlib import Path

from conformance.results.folder import write_whole
from conformance.results.reading import Run


def check_replaceable(folder: Path) -> None:
    """Raises `UserError` if the folder's index.html is not a report of ours."""


def write_unfinished(folder: Path) -> None:
    """Stands in for the report while a run is under way, and after one that was killed."""
    write_whole(folder / "index.html", "incomplete")


def write_report(runs: Sequence[Run], folder: Path) -> None:
    write_whole(folder / "index.html", "report")

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


class Style(StrEnum):
    text = "text"
    markdown = "markdown"
    html = "html"


_STYLES = {".md": Style.markdown, ".html": Style.html}


def command(
    old: Annotated[Path, Argument(metavar="OLD", help="The earlier results file, or its folder.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The later one.")],
    style: Annotated[Style | None, Option("--format", help="By default text, or what --out ends in.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write it here, and print it as text.")] = None,
) -> None:
    """Compare two runs: regressions, fixes and lost support.

    Exits with 1 for a regression, a loss, or runs that could be compared in part only; 2 for bad input.
    """
    from conformance.core.results.diffing import compare
    from conformance.core.results.folder import write_whole
    from conformance.core.results.reading import Run
    from conformance.report import check_replaceable
    from conformance.report.diff_page import diff_page

    runs = Run(old), Run(new)
    diff = compare(*runs)
    if out:
        check_replaceable(out, "diff")
        write_whole(out, diff_page(diff, style or _STYLES.get(out.suffix, Style.text), str(old), str(new)))
    print(diff_page(diff, Style.text if out else style or Style.text, str(old), str(new)), end="")
    raise typer.Exit(int(diff.fails))

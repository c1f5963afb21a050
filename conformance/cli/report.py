from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def command(
    results: Annotated[
        list[Path] | None,
        Argument(metavar="[RESULTS]...", help="Results files, or their folders; reports/latest by default."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The output folder; beside a single file, else reports/latest."),
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Exit with 1 unless the run is complete and nothing new went wrong.")
    ] = False,
) -> None:
    """Rebuild the report from results files; join several, such as shards, into one run."""
    from conformance.errors import UserError
    from conformance.report import REPORT_NAME, check_replaceable
    from conformance.report.run_page import run_page
    from conformance.results.folder import locked, write_whole
    from conformance.results.merging import Merged
    from conformance.results.reading import RESULTS_NAME, Run
    from conformance.results.wording import printable
    from conformance.results.writing import PREVIOUS_NAME

    usual = Path("reports/latest")
    runs = [Run(path) for path in results or [usual / RESULTS_NAME]]
    folder = out or (runs[0].path.parent if len(runs) == 1 else usual)
    joined = folder / RESULTS_NAME
    if len(runs) > 1 and joined.exists() and any(joined.samefile(run.path) for run in runs):
        raise UserError(f"the joined results would replace {joined}; choose another --out")
    merged = Merged(runs)
    with locked(folder):
        check_replaceable(folder)
        page = run_page(merged)
        if len(runs) > 1:
            if joined.is_file():
                joined.replace(folder / PREVIOUS_NAME)
            merged.write(joined)
            print(f"Results: {joined}")
        write_whole(folder / REPORT_NAME, page.html)
    for notice in page.notices:
        print(printable(f"{notice.title}: {notice.text}"))
    print(f"{page.verdict.word.upper()}: {page.verdict.text}\nReport: {folder / REPORT_NAME}")
    raise typer.Exit(page.verdict.status if check else 0)

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    results: Annotated[list[Path], Argument(metavar="RESULTS...", help="Results files, or their folders.")],
    out: Annotated[Path, Option(metavar="DIR", help="The output folder.")] = Path("reports/published"),
    mixed: Annotated[
        bool, Option("--mixed", help="Take runs of different corpora or tolerances, and mark them.")
    ] = False,
    not_run: Annotated[
        list[str] | None, Option(metavar="NAME=REASON", help="List a target that was not run.")
    ] = None,
    calls: Annotated[bool, Option(help="Measure which call matches which, on this machine.")] = True,
) -> None:
    """Merge runs from several machines and versions into a site, Markdown, JSON and badges."""
    from conformance.core.errors import UserError
    from conformance.core.results.reading import Run
    from conformance.core.results.wording import printable
    from conformance.report import REPORT_NAME, check_replaceable
    from conformance.tools.publish.calls import Calls, measure
    from conformance.tools.publish.columns import Columns
    from conformance.tools.publish.site import Site, write_site

    check_replaceable(out / REPORT_NAME, "publish")
    absent = {
        name: reason or "no reason given"
        for name, _, reason in (text.partition("=") for text in not_run or ())
    }
    site = Site(Columns([Run(path) for path in results], mixed), absent)
    if not site.digest.cases:
        raise UserError("these runs hold no results")
    if twice := absent.keys() & site.columns.keys():
        raise UserError(f"--not-run {min(twice)}: the runs have results for it")
    measured = measure({column.name for column in site.columns.values()}) if calls else Calls()
    write_site(site.files(measured), out)
    for line in (*(f"{notice.title}: {notice.text}" for notice in site.notices), *measured.refused):
        print(printable(line))
    print(f"Published {', '.join(map(printable, site.columns))}: {out / REPORT_NAME}")

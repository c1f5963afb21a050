from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from conformance.cli._options import ConfigFile, Ops, Timeout


def command(
    patterns: Annotated[
        list[str] | None, Argument(metavar="[CASE]...", help="Case ids or names; * is a wildcard.")
    ] = None,
    backends: Annotated[
        list[str] | None, Option("--backend", "-b", metavar="B", help="A backend, written as for `run`.")
    ] = None,
    results: Annotated[
        Path | None, Option(metavar="PATH", help="A results file or its folder; the latest run by default.")
    ] = None,
    paths: Annotated[
        list[Path] | None,
        Option("--cases", metavar="PATH", help="Case files to run, in place of the corpus."),
    ] = None,
    ops: Ops = None,
    known: Annotated[bool, Option("--known", help="Also take a results file's known divergences.")] = False,
    seconds: Annotated[float, Option(min=0, help="The time to spend on shrinking each failure.")] = 20,
    out: Annotated[Path, Option(metavar="DIR", help="The output folder.")] = Path("reports/reproducers"),
    config: ConfigFile = None,
    timeout: Timeout = None,
) -> None:
    """Shrink a failure of each cause, and write it as a case file, a stand-alone script and a bug report.

    Given cases and a backend, it runs them; otherwise it takes the failures of a results file.
    Exits with 0 when it wrote a reproducer, 1 when nothing went wrong, and 2 for bad input.
    """
    from conformance.core.errors import UserError
    from conformance.run.settings import resolve_settings
    from conformance.tools.reproduce.session import from_cases, from_results

    settings = resolve_settings(
        config, backends or (), cases=paths, ops=ops, patterns=patterns, timeout=timeout
    )
    if paths and (results or not backends):
        raise UserError("--cases needs --backend, and does not go with --results")
    if backends and (patterns or paths) and not results:
        raise typer.Exit(from_cases(settings, out, seconds))
    raise typer.Exit(from_results(results or settings.out, settings, bool(backends), known, out, seconds))

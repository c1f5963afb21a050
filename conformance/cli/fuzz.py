from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from conformance.cli._options import Backends, ConfigFile, Ops, Timeout


def command(
    backends: Backends = None,
    ops: Ops = None,
    seconds: Annotated[float, Option(min=0, help="Start no case after this long.")] = 60,
    count: Annotated[int | None, Option(min=1, help="Stop after this many cases.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same cases.")] = 0,
    out: Annotated[Path, Option(metavar="DIR", help="Where findings are saved.")] = Path("reports/fuzz"),
    similar: Annotated[
        bool, Option("--similar", help="Also save what only resembles a known divergence.")
    ] = False,
    config: ConfigFile = None,
    timeout: Timeout = None,
) -> None:
    """Judge random cases, and save each new kind of failure, shrunk, as a case file and a script.

    Exits with 0 when it saved no finding, 1 otherwise, and 2 for bad input or nothing judged.
    """
    from conformance.run.settings import resolve_settings
    from conformance.tools.fuzz.session import fuzz

    settings = resolve_settings(config, backends or (), ops=ops, timeout=timeout)
    raise typer.Exit(fuzz(settings, seed, seconds, count, out, similar))

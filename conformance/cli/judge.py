from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from conformance.cli._options import Golden, Out, Tolerance


def command(
    export: Annotated[Path, Argument(help="The folder that `conformance export` wrote.")],
    outputs: Annotated[
        Path | None, Argument(help="The folder with a folder per case; the export's `vectors` by default.")
    ] = None,
    name: Annotated[str, Option(help="The backend's name in the results.")] = "offline",
    options: Annotated[
        list[str] | None,
        Option(
            "--option", metavar="KEY=VALUE", help="version, device, known, or a key of a declared precision."
        ),
    ] = None,
    tolerance: Tolerance = None,
    golden: Golden = None,
    out: Out = None,
) -> None:
    """Judge the outputs brought back for an export. Exits as `run` does."""
    from conformance.tools.offline.judging import judge_outputs

    raise typer.Exit(judge_outputs(export, outputs, name, options or [], tolerance, golden, out))

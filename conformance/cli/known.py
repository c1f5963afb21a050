from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    file: Annotated[Path, Argument(help="The known-divergence file to write or update.")],
    results: Annotated[Path, Option(metavar="DIR", help="The run to take them from.")] = Path(
        "reports/latest"
    ),
    backend: Annotated[
        str | None, Option("--backend", "-b", metavar="NAME", help="Which of the run's backends, if several.")
    ] = None,
) -> None:
    """Accept a run's new failures as known, and drop the cases that no longer fail."""
    from conformance.core.results.reading import Run
    from conformance.tools.updating_known import update_known

    added, removed = update_known(file, Run(results), backend)
    print(f"{file}: {added:,} failures added, {removed:,} cases that no longer fail removed.")

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from conformance.cli._options import ConfigFile, Ops, Out, Patterns, Tier, Timeout


def command(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Case files or folders; the built-in workloads by default."),
    ] = None,
    backends: Annotated[
        list[str] | None,
        Option(
            "--backend",
            "-b",
            metavar="B",
            help="As for `run`. Repeat it for several; opencl and the installed frameworks by default.",
        ),
    ] = None,
    ops: Ops = None,
    patterns: Patterns = None,
    tier: Tier = None,
    out: Out = None,
    config: ConfigFile = None,
    timeout: Timeout = None,
    budget: Annotated[float, Option(metavar="SECONDS", help="How long each round of timing lasts.")] = 0.02,
) -> None:
    """Time cases on backends side by side, and write bench.jsonl.

    Ratios compare opencl, or else the first backend, with the fastest other whose output passes.
    Exits with 1 if that backend's own output does not pass; a missed speed target is only reported.
    """
    from conformance.run.settings import resolve_settings
    from conformance.tools.bench.session import bench

    settings = resolve_settings(
        config, backends or (), cases=paths, ops=ops, patterns=patterns, tier=tier, out=out, timeout=timeout
    )
    raise typer.Exit(bench(settings, budget, typer.echo))

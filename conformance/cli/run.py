from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from conformance.cli._options import (
    Backends,
    CasePaths,
    ConfigFile,
    Golden,
    Ops,
    Out,
    Patterns,
    Profile,
    Tier,
    Timeout,
    Tolerance,
    Where,
)


def command(
    paths: CasePaths = None,
    backends: Backends = None,
    ops: Ops = None,
    patterns: Patterns = None,
    where: Where = None,
    tier: Tier = None,
    profile: Profile = None,
    golden: Golden = None,
    out: Out = None,
    config: ConfigFile = None,
    timeout: Timeout = None,
    memory: Annotated[float | None, Option(metavar="GIB", help="The memory allowed per backend.")] = None,
    tolerance: Tolerance = None,
    shard: Annotated[str | None, Option(metavar="I/N", help="Run one of N parts.")] = None,
    resume: Annotated[bool, Option("--resume", help="Finish the interrupted run in --out.")] = False,
    workers: Annotated[
        str | None, Option("--workers", "-n", metavar="N", help="pytest-xdist workers; 0 for none.")
    ] = None,
    gateways: Annotated[
        list[str] | None, Option("--tx", metavar="SPEC", help="A remote worker, such as ssh=host.")
    ] = None,
    keyword: Annotated[str | None, Option("-k", metavar="EXPR", help="Select items as pytest does.")] = None,
    exit_first: Annotated[bool, Option("-x", help="Stop at the first new failure.")] = False,
    junitxml: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
) -> None:
    """Judge cases on backends, and write the results and the report.

    Exits with 0 when all that went wrong is known, 1 otherwise, and 2 for bad input, a backend that
    cannot start, or a run that judged nothing.
    """
    from conformance.plugin.standalone import run
    from conformance.run.settings import resolve_settings

    settings = resolve_settings(
        config,
        backends or (),
        cases=paths,
        ops=ops,
        patterns=patterns,
        where=where,
        tier=tier,
        profile=profile,
        golden=golden,
        out=out,
        timeout=timeout,
        memory=memory,
        tolerance=tolerance,
        shard=shard,
        resume=resume,
    )
    extra = []
    if keyword:
        extra.append(f"-k={keyword}")
    if exit_first:
        extra.append("-x")
    if junitxml:
        extra.append(f"--junitxml={junitxml}")
    raise typer.Exit(run(settings, workers, gateways or (), extra))

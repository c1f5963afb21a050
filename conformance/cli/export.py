from pathlib import Path
from typing import Annotated

from typer import Option

from conformance.cli._options import CasePaths, ConfigFile, Ops, Patterns, Profile, Tier, Where


def command(
    paths: CasePaths = None,
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")] = Path("export"),
    ops: Ops = None,
    patterns: Patterns = None,
    where: Where = None,
    tier: Tier = None,
    profile: Profile = None,
    config: ConfigFile = None,
) -> None:
    """Write cases as plain vectors and ONNX test folders, to run on a board or simulator."""
    from conformance.run.settings import resolve_settings
    from conformance.tools.offline.exporting import export

    settings = resolve_settings(
        config, cases=paths, ops=ops, patterns=patterns, where=where, tier=tier, profile=profile
    )
    counts = export(settings, out)
    print(f"Wrote {counts['vectors']:,} cases to {out}, {counts['onnx']:,} of them also as ONNX tests.")
    if counts["sweeps"]:
        print(f"Left out {counts['sweeps']:,} sweeps, which need a live backend.")
    print(f"Put each result in its case's folder as output.bin, then run: conformance judge {out}")

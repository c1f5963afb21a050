"""Judges brought-back outputs: an ordinary run, of the export's own cases on the `offline` backend."""

from collections.abc import Sequence
from pathlib import Path

from conformance.engine.settings import resolve_settings
from conformance.engine.targets import Target, escaped
from conformance.errors import UserError
from conformance.offline.manifest import SOURCES, VECTORS, Manifest
from conformance.plugin.front import run
from conformance.schema.loader import Loader, corpus_hash


def judge_outputs(
    export: Path,
    outputs: Path | None,
    name: str,
    options: Sequence[str],
    tolerance: str | None,
    out: Path | None,
) -> int:
    manifest = Manifest.read(export)
    files = [export / SOURCES / file for file in manifest.files]
    settings = resolve_settings(
        cases=files,
        ops=manifest.ops,
        patterns=manifest.patterns,
        typed_selection=False,
        tier=manifest.tier,
        tolerance=tolerance,
        out=out,
    )
    if corpus_hash(Loader(settings.tier, settings.wants).load_all(files)) != manifest.corpus:
        raise UserError(f"the cases in {export / SOURCES} are not those that were exported; export again")
    target = Target.parse(
        ",".join(map(escaped, ["offline", f"outputs={outputs or export / VECTORS}", *options]))
    )
    settings.backends = [target.model_copy(update={"name": name})]
    return run(settings)

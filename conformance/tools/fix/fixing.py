"""Mends a scanned model, and keeps the result only if every runtime agrees with what the original means."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance.core.errors import UserError
from conformance.formats.nodes import Node
from conformance.run.backend import Backend
from conformance.tools.fix.destination import Draft
from conformance.tools.fix.editing import Edits
from conformance.tools.fix.judging import Judge, did_not_run, with_setting
from conformance.tools.fix.search import Search
from conformance.tools.fix.sites import Site, find_sites
from conformance.tools.fix.timing import Timed, side_by_side
from conformance.tools.scan.whole.session import Judged, Session
from conformance.tools.scan.whole.verdict import Verdict


@dataclass
class Afterwards:
    """How the draft fares on one runtime."""

    before: Judged
    verdict: Verdict
    """With the runtime's setting if it `needs_setting`, and else with its defaults."""
    needs_setting: bool
    seconds: list[float | None] = field(default_factory=list)
    """Of the original and of the draft."""

    @property
    def agrees(self) -> bool:
        return self.verdict.state in ("right", "ties")


@dataclass
class Fix:
    out: Path
    sites: dict[str, Site]
    edits: Edits
    is_tidied: bool
    stuck: list[Site]
    runtimes: list[Afterwards]

    @property
    def is_changed(self) -> bool:
        return bool(self.edits) or self.is_tidied

    @property
    def is_kept(self) -> bool:
        return not self.stuck and all(each.agrees for each in self.runtimes)

    @property
    def is_right(self) -> bool:
        """With each runtime's defaults."""
        return self.is_kept and not any(each.needs_setting for each in self.runtimes)


def fix(session: Session, nodes: Sequence[Node], scanned: Sequence[Judged], out: Path) -> Fix:
    """`scanned` has the verdict of each of the session's loaders."""
    if not session.model or not session.loaders:
        raise UserError("--fix needs a backend that runs this ONNX file, such as openvino or opencv-dnn")
    before = dict(zip(session.loaders, scanned, strict=True))
    sites = find_sites(session.path, nodes)
    with TemporaryDirectory(prefix="conformance-") as scratch:
        folder = Path(scratch, "draft")
        folder.mkdir()
        draft = Draft(session.path, out, folder)
        search = Search(
            Judge(session.model, nodes, session.samples, session.loaders), sites, draft, Path(scratch)
        )
        verdicts = search.run({backend: judged.verdict for backend, judged in before.items()})
        runtimes = {}
        for backend, verdict in verdicts.items():
            other = with_setting(backend, verdict)
            runtimes[backend] = Afterwards(before[backend], other or verdict, needs_setting=bool(other))
        found = Fix(out, sites, search.edits, draft.is_tidied, search.stuck, list(runtimes.values()))
        if found.is_kept:
            for backend, afterwards in runtimes.items() if found.is_changed else ():
                afterwards.seconds = _seconds(session, backend, draft, afterwards)
            draft.keep()
    return found


def _seconds(session: Session, backend: Backend, draft: Draft, afterwards: Afterwards) -> list[float | None]:
    """An original that does not run by default is timed without the runtime's optimizations."""
    original = Timed(session.path, afterwards.needs_setting or did_not_run(afterwards.before.verdict))
    return side_by_side(
        backend, session.samples[0].feeds, original, Timed(draft.path, afterwards.needs_setting)
    )

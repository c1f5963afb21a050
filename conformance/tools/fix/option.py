"""What `scan` does for `--fix`, once it has its verdicts."""

from pathlib import Path
from typing import NamedTuple

from conformance.tools.fix.fixing import fix
from conformance.tools.fix.wording import fix_lines, source_lines
from conformance.tools.scan.findings import Findings
from conformance.tools.scan.whole.session import Session


class Answer(NamedTuple):
    lines: list[str]
    status: int
    """It is about the new file: 0 if that is written, and right with each runtime's defaults."""


def answer(session: Session, found: Findings, out: Path) -> Answer:
    if found.source and found.source.state == "changed":
        return Answer(list(source_lines(out, found.source)), 1)
    fixed = fix(session, found.reading.nodes, found.whole, out)
    return Answer(list(fix_lines(fixed)), int(not fixed.is_right))

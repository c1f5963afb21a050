"""A diff as text, Markdown or HTML."""

from collections import defaultdict
from dataclasses import dataclass

from conformance.core.results.diffing import Change, Diff, Kind
from conformance.core.results.wording import counted, printable
from conformance.report.pages import render

TEMPLATES = {"text": "diff.txt", "markdown": "diff.md", "html": "diff.html"}


@dataclass(frozen=True)
class Section:
    kind: Kind
    count: int
    groups: list[list[Change]]
    """The changes that share a backend, a transition and a cause; the largest group first."""


def diff_page(diff: Diff, style: str, old: str, new: str) -> str:
    sections = [Section(kind, len(changes), _groups(changes)) for kind, changes in diff.changes.items()]
    counts = ", ".join(f"{section.kind.title.lower()} {section.count:,}" for section in sections)
    page = render(
        TEMPLATES[style],
        diff=diff,
        sections=sections,
        word=diff.word,
        summary=f"{counts.capitalize() or 'No verdict changed'}; {counted(diff.compared, 'item')} compared.",
        old=old,
        new=new,
    )
    return printable(page) if style == "text" else page


def _groups(changes: list[Change]) -> list[list[Change]]:
    groups: defaultdict[tuple[str, ...], list[Change]] = defaultdict(list)
    for change in changes:
        groups[change.backend, change.unscored, str(change.old), str(change.new), change.cause].append(change)
    return sorted(groups.values(), key=lambda group: -len(group))

"""A badge for each column, and one for the frameworks as users get them today."""

from collections.abc import Iterator

from conformance.core.results.scoring import Score
from conformance.core.results.wording import counted
from conformance.report.pages import percent, render
from conformance.tools.publish.faults import slug
from conformance.tools.publish.matrix import Matrix

FOLDER = "badges"


def badges(matrix: Matrix) -> Iterator[tuple[str, str]]:
    """The name and the text of each file."""
    caveat = any(notice.serious for notice in matrix.notices)
    taken = set()
    for label, column in matrix.columns.items():
        name = slug(label)
        while name in taken:
            name += "-"
        taken.add(name)
        title = f"{label}{' (ours)' if column.ours else ''} conformance"
        yield f"{FOLDER}/{name}.svg", _badge(title, matrix.total(label), caveat or "precision" in column.info)
    overall = matrix.overall
    qualified = caveat or any("precision" in matrix.columns[label].info for label in overall)
    title = f"conformance, {counted(len(overall), 'backend')}"
    yield "badge.svg", _badge(title, Score.sum(map(matrix.total, overall)), qualified)


def _badge(label: str, score: Score, qualified: bool) -> str:
    """Green needs every case taken and no bug, so declining cannot turn it green."""
    text = score.why_unjudged
    if score.judged:
        text = f"{percent(score.conforming, score.judged)} pass, {percent(score.taken, score.cases)} coverage"
    flawless = score.judged and score.taken == score.cases and not score.violating
    colour = "#1f7a44" if flawless and not qualified else "#0b5cc4"
    if qualified:
        text += ", see notes"
    label = "".join(filter(str.isprintable, label))
    return render("badge.svg", label=label, text=text, colour=colour)

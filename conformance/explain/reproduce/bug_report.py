"""A failure as Markdown that can be pasted into its framework's tracker."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from conformance.core.markdown import markdown_block, markdown_links, markdown_text
from conformance.explain.reproduce.evidence import Evidence

_LONGEST_TITLE = 120


@dataclass(frozen=True)
class BugReport:
    title: str
    cause: str
    versions: Sequence[str]
    """Where it was seen, a line each."""
    evidence: Evidence
    source: str = ""
    upstream: Sequence[str] = ()
    is_difference: bool = False

    def markdown(self) -> str:
        return "\n\n".join(self._paragraphs()) + "\n"

    def _paragraphs(self) -> Iterator[str]:
        yield f"# {markdown_text(self.title)}"
        if self.is_difference:
            yield "This is recorded as a difference, not as a bug: it is intended, or left open."
        yield markdown_text(self.cause)
        yield "## Versions"
        yield "\n".join(f"- {markdown_text(line)}" for line in self.versions)
        yield "## To reproduce"
        yield from _reproduction(self.evidence)
        yield "## Expected and got"
        yield markdown_block(self.evidence.outputs, "text")
        yield "## Source"
        yield markdown_links(
            self.source or "None is recorded. The expected values are the op's exact results."
        )
        if self.upstream:
            yield "## Reported upstream"
            yield "\n".join(f"- {markdown_links(address)}" for address in self.upstream)


def title_from(op: str, cause: str) -> str:
    """For a failure that no known divergence gives a title."""
    return textwrap.shorten(f"{op}: {cause.rstrip('.')}", _LONGEST_TITLE, placeholder=" ...")


def _reproduction(evidence: Evidence) -> Iterator[str]:
    if evidence.script:
        if not evidence.steady:
            yield "The fault does not show on every run, so this script may have to be run several times."
        elif evidence.shrunk:
            yield "This script exits with 0 only once the fault is gone."
        else:
            yield "This script exits with 0 only once the fault is gone. It is from the run, not shrunk."
        yield markdown_block(evidence.script, "python")
        return
    if evidence.shrunk:
        yield "There is no script, as this backend is not called from Python. The call and its inputs are:"
    else:
        yield "The run stored no script, and `conformance reproduce` has to shrink the case. The call is:"
    yield markdown_block(f"{evidence.call}\n{evidence.inputs}", "text")
    if evidence.case_file:
        yield "The same as a case file for `conformance run`, of the package vision-op-conformance:"
        yield markdown_block(evidence.case_file, "yaml")

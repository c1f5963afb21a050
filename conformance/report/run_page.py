"""The report of one run."""

from collections.abc import Iterator
from dataclasses import dataclass

from conformance.report.digest import Digest
from conformance.report.overview import Notice, backend_notices, rows, stale_notices
from conformance.report.pages import render
from conformance.report.payload import payload, rerun_prefix
from conformance.results.merging import Merged, tolerance_text
from conformance.results.wording import counted


@dataclass(frozen=True)
class Verdict:
    word: str
    text: str
    status: int
    """The exit status that stands for it."""


@dataclass(frozen=True)
class RunPage:
    html: str
    verdict: Verdict
    notices: list[Notice]


def run_page(run: Merged) -> RunPage:
    digest, header = Digest(run.results()), run.header
    verdict = _verdict(run, digest)
    notices = [
        *_run_notices(run, digest),
        *backend_notices(digest, header["backends"]),
        *stale_notices(digest),
    ]
    html = render(
        "run.html",
        header=header,
        footer=run.footer,
        verdict=verdict,
        notices=notices,
        digest=digest,
        rows=rows(digest, header["backends"]),
        payload=payload(digest, {name: rerun_prefix(header, name) for name in header["backends"]}),
    )
    return RunPage(html, verdict, notices)


def _verdict(run: Merged, digest: Digest) -> Verdict:
    new, known = digest.violations(known=False), counted(digest.violations(known=True), "known violation")
    if new:
        causes = counted(sum(not finding.known for finding in digest.findings), "cause")
        word = "Failed" if run.complete else "Failed, and incomplete"
        return Verdict(word, f"{counted(new, 'new violation')} from {causes}; {known}.", 1)
    if not run.complete:
        return Verdict("Incomplete", f"Nothing new went wrong in the part that ran; {known}.", 1)
    if not digest.findings and not any(
        score.judged for name in run.header["backends"] for score in digest.scores(name).values()
    ):
        return Verdict("Nothing judged", "Every case was declined.", 2)
    return Verdict("Passed", f"Nothing new went wrong; {known}.", 0)


def _run_notices(run: Merged, digest: Digest) -> Iterator[Notice]:
    header = run.header
    if not run.complete:
        text = f"{digest.items:,} of {header['items']:,} items ran."
        advice = "" if "merged" in header else " Repeat the command with --resume to finish it."
        yield Notice("This run is incomplete", text + advice, serious=True)
    for note in header.get("merged", ()):
        yield Notice("Joined from several files", note, serious=not run.complete)
    if header["shard"] and header["shard"][-1] > 1:
        text = "The other shards are missing here; give them all to conformance report."
        yield Notice(f"Shard {'/'.join(map(str, header['shard']))} only", text)
    if header["tolerance"]:
        yield Notice("Tolerance of this run", tolerance_text(header), serious=True)
    if header["left_out"]:
        reasons = [f"{name}: {reason}" for name, reason in header["left_out"].items()]
        yield Notice("Left out", f"Not installed, so not run: {', '.join(header['left_out'])}.", reasons)

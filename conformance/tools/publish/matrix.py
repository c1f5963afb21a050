"""All that the published matrix says, before it is put into any page."""

from collections.abc import Mapping

from conformance.core.results.paths import step_text
from conformance.core.results.scoring import Score
from conformance.core.results.wording import counted
from conformance.explain.reproduce.bug_report import BugReport
from conformance.explain.reproduce.evidence import Evidence, stored_evidence
from conformance.report.digest import Digest
from conformance.report.overview import Notice, backend_notices
from conformance.tools.publish.columns import Columns
from conformance.tools.publish.faults import Fault, gather_faults


class Matrix:
    def __init__(self, columns: Columns, not_run: Mapping[str, str]) -> None:
        self.columns, self.not_run = columns.by_label, {**columns.left_out(), **not_run}
        self.digest = Digest(columns.results())
        self.infos = {label: column.info for label, column in self.columns.items()}
        # Cases that no run got to have no op to be listed under, but they still lower the coverage.
        self.unseen = max(0, max(run.header["cases"] for run in columns.runs) - len(self.digest.cases))
        self.notices = [*columns.notices(), *backend_notices(self.digest, self.infos)]
        if self.unseen:
            text = (
                f"No run has {counted(self.unseen, 'case')} of the corpus; the figures by op leave them out."
            )
            self.notices.insert(0, Notice("Part of the corpus only", text, serious=True))
        self.faults = gather_faults(self.digest, columns.series)
        self.bugs = [fault for fault in self.faults if fault.kind == "bug"]
        self.overall = columns.representatives()
        """The columns that the overall badge sums up."""

    def total(self, label: str) -> Score:
        score = self.digest.scores(label, depth=0).get((), Score())
        score.cases += self.unseen
        return score

    def bug_report(self, bug: Fault, shrunk: Evidence | None) -> BugReport:
        column = self.columns[bug.lead.backend]
        versions = [f"{history.series.name}: {history}" for history in bug.histories]
        versions.append(
            f"The output below is from {column.framework} {column.info['version']}, on {column.hardware}."
        )
        if len(releases := bug.histories[0].series.releases) > 1:
            versions.insert(1, f"No release was run but {', '.join(one.version for one in releases)}.")
        if "step" in bug.example:
            versions.append(f"It arose in {step_text(bug.example)}.")
        if bug.lead.smallest[0].get("setting"):
            versions.append(f"It was seen only off the default path: {bug.unscored}.")
        return BugReport(
            bug.title,
            bug.lead.cause,
            versions,
            shrunk.censored(column.censor.text) if shrunk else stored_evidence(bug.example),
            bug.example.get("source", ""),
            bug.example.get("upstream", ()),
        )

"""The files of the published matrix."""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from conformance.core.results.folder import locked, write_whole, writing
from conformance.core.results.scoring import Score
from conformance.core.results.wording import counted
from conformance.report import GENERATOR, check_replaceable, written_by
from conformance.report.digest import Digest, Finding
from conformance.report.frameworks import is_ours
from conformance.report.overview import Notice, backend_notices, rows
from conformance.report.pages import percent, render
from conformance.report.payload import payload
from conformance.tools.publish.calls import MARKS, Calls
from conformance.tools.publish.columns import Columns

FORMAT = 1
_BADGES = "badges"
_NO_CALLS = (
    "Not measured: this page needs two or more of OpenCV, Pillow, PyTorch, TensorFlow and ONNX Runtime, "
    "both among the runs and installed where the matrix is published."
)


class Site:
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
        self.faults: dict[str, list[Finding]] = {label: [] for label in self.columns}
        for finding in self.digest.findings:
            self.faults[finding.backend].append(finding)

    def total(self, label: str) -> Score:
        score = self.digest.scores(label, depth=0).get((), Score())
        score.cases += self.unseen
        return score

    def files(self, calls: Calls) -> dict[str, str]:
        origins: defaultdict[str, list[str]] = defaultdict(list)
        for label, column in self.columns.items():
            origins[column.origin].append(label)
        reruns = {label: column.rerun for label, column in self.columns.items()}
        context = {
            "digest": self.digest,
            "columns": self.columns,
            "origins": origins,
            "rows": rows(self.digest, self.infos),
            "not_run": self.not_run,
            "notices": self.notices,
            "modes": {label: self.digest.scores(label, depth=2) for label in self.columns},
            "rates": _rates,
            "faults": {label: findings for label, findings in self.faults.items() if findings},
            "rerun": lambda found: (
                f"{reruns[found.backend]} {shlex.quote('--case=' + found.example['case'])}"
            ),
            "payload": payload(
                self.digest,
                reruns,
                [label for label, info in self.infos.items() if is_ours(info)],
                published=True,
            ),
            "listed_per_finding": 1,
            "calls": calls,
            "marks": MARKS,
            "no_calls": _NO_CALLS,
        }
        files = {
            name: render(f"site_{name}", **context) for name in ("index.html", "calls.html", "faults.html")
        }
        files |= {name: render(name, **context) for name in ("matrix.md", "calls.md", "faults.md")}
        files["matrix.json"] = _json_text(self._data(calls)) + "\n"
        return files | dict(self._badges())

    def _data(self, calls: Calls) -> dict[str, Any]:
        backends = [
            {
                "label": label,
                "name": column.censor.text(column.name),
                **column.info,
                **{
                    key: dict(column.header)[key]
                    for key in ("started", "corpus", "tier", "tolerance", "machine")
                },
                "complete": column.run.complete,
                "total": _figures(self.total(label)),
                "ops": {op: _figures(score) for (op,), score in self.digest.scores(label).items()},
                "modes": {
                    "/".join(feature): [score.conforming, score.judged, score.cases]
                    for feature, score in self.digest.scores(label, depth=2).items()
                },
                "findings": [_finding(finding) for finding in self.faults[label]],
            }
            for label, column in self.columns.items()
        ]
        return {
            "generator": GENERATOR,
            "format": FORMAT,
            "notices": [f"{notice.title}. {notice.text}" for notice in self.notices],
            "backends": backends,
            "not_run": self.not_run,
            "calls": asdict(calls),
        }

    def _badges(self) -> Iterator[tuple[str, str]]:
        totals = {label: self.total(label) for label in self.columns}
        caveat = any(notice.serious for notice in self.notices)
        taken = set()
        for label, score in totals.items():
            name = re.sub(r"[^a-z0-9.]+", "-", label.lower())[:80].strip("-.") or "backend"
            while name in taken:
                name += "-"
            taken.add(name)
            qualified = caveat or "precision" in self.infos[label]
            yield f"{_BADGES}/{name}.svg", _badge(f"{label} conformance", score, qualified)
        whole = Score(*map(sum, zip(*(asdict(score).values() for score in totals.values()), strict=True)))
        qualified = caveat or any("precision" in info for info in self.infos.values())
        yield "badge.svg", _badge(f"conformance, {counted(len(totals), 'backend')}", whole, qualified)


def write_site(files: Mapping[str, str], folder: Path) -> None:
    with locked(folder):
        for name in files:
            check_replaceable(folder / name, "publish")
        for name, text in files.items():
            write_whole(folder / name, text)
        for badge in (folder / _BADGES).glob("*.svg"):
            if f"{_BADGES}/{badge.name}" not in files and written_by(badge) == "publish":
                with writing(badge):
                    badge.unlink()


def _json_text(value: object, indent: str = "") -> str:
    """Indents JSON, but keeps a list or object of plain values on one line, like a row of a table."""
    inner = indent + " "
    if isinstance(value, dict) and _is_nested(value.values()):
        lines = [f"{inner}{json.dumps(key)}: {_json_text(part, inner)}" for key, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and _is_nested(value):
        lines = [inner + _json_text(part, inner) for part in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value)


def _is_nested(parts: Iterable[object]) -> bool:
    return any(isinstance(part, dict | list) for part in parts)


def _rates(score: Score) -> str:
    if not score.judged:
        return score.why_unjudged
    return f"{percent(score.conforming, score.judged)} ({percent(score.judged, score.cases)})"


def _figures(score: Score) -> dict[str, float | None]:
    return {
        **asdict(score),
        "not_run": score.not_run,
        "pass_rate": score.conforming / score.judged if score.judged else None,
        "coverage": score.judged / score.cases if score.cases else None,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "state": finding.state.name,
        "known": finding.known,
        "divergence": finding.example.get("divergence"),
        "cause": finding.cause,
        "results": len(finding.violations),
        "example": finding.example["case"],
    }


def _badge(label: str, score: Score, qualified: bool) -> str:
    """The colour goes by the share of all cases that conform, so declining cannot turn it green."""
    text = f"{percent(score.conforming, score.judged)} pass, {percent(score.judged, score.cases)} coverage"
    colour = "#1f7a44" if score.conforming == score.cases and not qualified else "#0b5cc4"
    if qualified:
        text += ", see notes"
    label = "".join(filter(str.isprintable, label))
    return render("badge.svg", label=label, text=text, colour=colour)

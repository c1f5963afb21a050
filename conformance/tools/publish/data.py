"""matrix.json. A key may be added to format 1, but not removed."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from conformance.core.results.scoring import Score
from conformance.report import GENERATOR
from conformance.report.digest import Finding
from conformance.tools.publish.calls import Calls
from conformance.tools.publish.faults import Fault
from conformance.tools.publish.matrix import Matrix
from conformance.tools.publish.releases import History

FORMAT = 1


def matrix_json(matrix: Matrix, calls: Calls) -> str:
    data = {
        "generator": GENERATOR,
        "format": FORMAT,
        "notices": [f"{notice.title}. {notice.text}" for notice in matrix.notices],
        "backends": [_backend(matrix, label) for label in matrix.columns],
        "overall": matrix.overall,
        "faults": [_fault(fault) for fault in matrix.faults],
        "not_run": matrix.not_run,
        "calls": asdict(calls),
    }
    return _json_text(data) + "\n"


def _backend(matrix: Matrix, label: str) -> dict[str, Any]:
    column, digest = matrix.columns[label], matrix.digest
    modes = {"/".join(feature): score for feature, score in digest.scores(label, depth=2).items()}
    return {
        "label": label,
        "name": column.censor.text(column.name),
        "framework": column.framework,
        "ours": column.ours,
        **column.info,
        **{key: dict(column.header)[key] for key in ("started", "corpus", "tier", "tolerance", "machine")},
        "complete": column.run.complete,
        "total": _figures(matrix.total(label)),
        "ops": {op: _figures(score) for (op,), score in digest.scores(label).items()},
        "modes": {mode: [score.conforming, score.judged, score.cases] for mode, score in modes.items()},
        "differing_by_mode": {mode: score.differing for mode, score in modes.items() if score.differing},
        "settings": {
            setting: asdict(digest.scores(label, depth=0, setting=setting)[()])
            for setting in digest.settings(label)
        },
        "findings": [
            _finding(finding, fault)
            for fault in matrix.faults
            for finding in fault.findings
            if finding.backend == label
        ],
    }


def _figures(score: Score) -> dict[str, float | None]:
    return {
        **asdict(score),
        "not_run": score.not_run,
        "pass_rate": score.conforming / score.judged if score.judged else None,
        "coverage": score.taken / score.cases if score.cases else None,
    }


def _finding(finding: Finding, fault: Fault) -> dict[str, Any]:
    return {
        "id": finding.id,
        "fault": fault.id,
        "kind": "difference" if finding.is_difference else "bug",
        "state": finding.state.name,
        "known": finding.known,
        "divergence": finding.example.get("divergence"),
        "cause": finding.cause,
        "results": len(finding.violations),
        "example": finding.example["case"],
    }


def _fault(fault: Fault) -> dict[str, Any]:
    return {
        "id": fault.id,
        "framework": fault.framework,
        "kind": fault.kind,
        "title": fault.title,
        "source": fault.example.get("source"),
        "upstream": fault.example.get("upstream", []),
        "seen": [_history(history) for history in fault.histories],
    }


def _history(history: History) -> dict[str, str | None]:
    return {
        "in": history.series.name,
        "not_in": history.not_in,
        "since": history.since,
        "last_seen": history.last_seen,
        "fixed_in": history.fixed_in,
    }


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

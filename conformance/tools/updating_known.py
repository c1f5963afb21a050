"""Writes a run's failures into a known-divergence file, keeping what its owner wrote there."""

import io
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

import conformance.ops  # noqa: F401  Registers the ops, whose keys the selectors of an entry name.
from conformance.core.errors import UserError
from conformance.core.judging.messages import lasting_form
from conformance.core.known.entries import read_known
from conformance.core.results.folder import write_whole
from conformance.core.results.reading import Run
from conformance.core.results.records import Result, fails_run
from conformance.core.schema.spelling import suggestion

Entry = dict[str, Any]


def update_known(path: Path, run: Run, backend: str | None) -> tuple[int, int]:
    """Returns how many failures were added and how many stale cases removed."""
    backend = _chosen_backend(run, backend)
    results = [result for result in run.results() if result["backend"] == backend]
    if any(result.get("not_run") for result in results):
        raise UserError(
            f"{backend} was given up on in this run, so its failures there say nothing of the cases"
        )
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width, yaml.preserve_quotes = 110, True
    described = read_known([path]) if path.exists() else []
    document = (yaml.load(path) if path.exists() else None) or {"format": 1}
    entries = _entries_in(document)
    removed = _remove_stale(entries, [entry.id for entry in described], results)
    new = [result for result in results if fails_run(result) and not result.get("claimed")]
    for result in new:
        _add(entries, result)
    text = io.StringIO()
    yaml.dump(document, text)
    write_whole(path, text.getvalue())
    return len(new), removed


def _entries_in(document: dict[str, Any]) -> list[Entry]:
    """The document's own list, with keys in lower case. It is changed in place, so that comments stay."""
    key = next((key for key in document if key.lower() == "divergences"), "divergences")
    if not document.get(key):
        document[key] = []
    elif not isinstance(document[key], list):
        document[key] = [document[key]]
    entries: list[Entry] = document[key]
    for entry in entries:
        for name in [name for name in entry if name != name.lower()]:
            entry[name.lower()] = entry.pop(name)
    return entries


def _chosen_backend(run: Run, backend: str | None) -> str:
    names = list(run.header["backends"])
    if backend is None and len(names) == 1:
        return names[0]
    if backend is None or backend not in names:
        raise UserError(f"say which backend of {run.path} with --backend; {suggestion(backend or '', names)}")
    return backend


def _remove_stale(entries: list[Entry], ids: list[str], results: list[Result]) -> int:
    stale, showing = defaultdict[str, set[str]](set), dict[str, str]()
    for result in results:
        showing.setdefault(result.get("divergence", ""), result["case"])
        for entry_id in result.get("stale", ()):
            stale[entry_id].add(result["case"])
    for index, entry_id in reversed(list(enumerate(ids))):
        entry, gone = entries[index], stale[entry_id]
        if not gone:
            continue
        for case_id in gone:
            entry.get("recorded", {}).pop(case_id, None)
        listed = entry.pop("cases", [])
        kept = [case for case in (listed if isinstance(listed, list) else [listed]) if str(case) not in gone]
        if not kept and "where" in entry and entry_id in showing:
            kept = [showing[entry_id]]
        if kept:
            entry["cases"] = kept
        elif entry.get("recorded"):
            for key in ("symptom", "where"):
                entry.pop(key, None)
        else:
            del entries[index]
    return sum(len(stale[entry_id]) for entry_id in ids)


def _add(entries: list[Entry], result: Result) -> None:
    """An output, or a member of a sweep, is pinned. An error or a crash is listed under its whole message."""
    pinned = result["verdict"] == "fail" or "sweep" in result
    if pinned:
        _pin(_entry_for(entries, result, None).setdefault("recorded", {}), result)
    # The members of a sweep that were not run have no fingerprint, and the same crash would stop it again.
    if not pinned or (result["verdict"] in ("crash", "timeout") and "not run" in result["sweep"]):
        symptom: Entry = {"verdict": result["verdict"]}
        if result["verdict"] != "timeout":
            symptom["exact_message"] = lasting_form(result["message"])
        cases = _entry_for(entries, result, symptom).setdefault("cases", [])
        if result["case"] not in cases:
            cases.append(result["case"])


def _entry_for(entries: list[Entry], result: Result, symptom: Entry | None) -> Entry:
    """The entry with the result's cause and route, and this symptom. It is added if there is none."""
    head = {"cause": result.get("cause", result["verdict"]), "routes": [result["route"]], "symptom": symptom}
    entry = next((old for old in entries if all(old.get(key) == head[key] for key in head)), None)
    if entry is None:
        stem = re.sub(r"[^a-z0-9]+", "-", str(head["cause"]).lower())[:40].strip("-") or "fault"
        taken = {str(old["id"]) for old in entries}
        candidates = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
        entry = {"id": next(name for name in candidates if name not in taken)}
        entry |= {key: value for key, value in head.items() if value}
        entries.append(entry)
    return entry


def _pin(recorded: Entry, result: Result) -> None:
    if not result.get("fingerprints"):
        raise UserError(f"the result of {result['case']} has no fingerprint to pin it to; run the case again")
    record = recorded.get(result["case"], [])
    earlier = [record] if isinstance(record, str) else [pin for pin in record if isinstance(pin, str)]
    pins = list(dict.fromkeys([*earlier, *result["fingerprints"]]))
    recorded[result["case"]] = pins if len(pins) > 1 else pins[0]

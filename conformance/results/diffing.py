"""What changed between two runs, route by route."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from conformance.errors import UserError
from conformance.results.merging import differences
from conformance.results.reading import Run
from conformance.results.records import went_wrong


class Kind(NamedTuple):
    title: str
    fails: bool


REGRESSIONS = Kind("Regressions", True)
LOST = Kind("Lost support", True)
NOT_RUN = Kind("No longer run", True)
FIXES = Kind("Fixes", False)
GAINED = Kind("New passes", False)
CHANGED = Kind("Other changes", False)
REMOVED = Kind("Removed cases", False)
KINDS = (REGRESSIONS, LOST, NOT_RUN, FIXES, GAINED, CHANGED, REMOVED)


class Standing(NamedTuple):
    verdict: str
    wrong: bool = False
    known: bool = False
    cause: str = ""
    seen: str = ""

    def __str__(self) -> str:
        return "known " * self.known + self.verdict


_ABSENT = Standing("absent")
_Routes = dict[str, Standing]


@dataclass(frozen=True)
class Change:
    case: str
    backend: str
    route: str
    old: Standing
    new: Standing

    @property
    def cause(self) -> str:
        return self.new.cause or self.old.cause


@dataclass(frozen=True)
class Diff:
    changes: dict[Kind, list[Change]]
    notes: list[str]
    compared: int
    """How many pairs of case and backend both runs have."""

    @property
    def fails(self) -> bool:
        return any(kind.fails for kind in self.changes)


def compare(old: Run, new: Run) -> Diff:
    # Two runs of one backend each are compared whatever they call it.
    single = len(old.header["backends"]) == len(new.header["backends"]) == 1
    renamed = dict(zip(old.header["backends"], new.header["backends"], strict=True)) if single else {}
    before, after = _standings(old, renamed), _standings(new, {})
    compared = len(before.keys() & after.keys())
    if not compared:
        raise UserError(f"{old.path} and {new.path} have no case and backend in common")
    # Only a whole run of another corpus shows that a case is gone, rather than skipped.
    whole = new.complete and not new.header["shard"] and old.header["corpus"] != new.header["corpus"]
    remaining = {case for case, _ in after}
    changes: dict[Kind, list[Change]] = {kind: [] for kind in KINDS}
    for case, backend in sorted(before.keys() | after.keys()):
        was, now = before.get((case, backend), {}), after.get((case, backend))
        gone = REMOVED if whole and case not in remaining else NOT_RUN
        for kind, route, first, second in _changes(was, now, gone):
            changes[kind].append(Change(case, backend, route, first, second))
    return Diff(
        {kind: found for kind, found in changes.items() if found}, _notes(old, new, renamed), compared
    )


def _standings(run: Run, renamed: dict[str, str]) -> dict[tuple[str, str], _Routes]:
    items: defaultdict[tuple[str, str], _Routes] = defaultdict(dict)
    for result in run.results():
        seen = result.get("message", "")
        cause = result.get("cause", seen)
        standing = Standing(result["verdict"], went_wrong(result), result.get("known", False), cause, seen)
        items[result["case"], renamed.get(result["backend"], result["backend"])][result["route"]] = standing
    return items


def _changes(was: _Routes, now: _Routes | None, gone: Kind) -> Iterator[tuple[Kind, str, Standing, Standing]]:
    if now is None:
        yield from ((gone, route, old, _ABSENT) for route, old in was.items() if old.verdict != "unsupported")
        return
    # A backend that has no call for a case says so under the empty route, which speaks for every other.
    declined_before, declined_now = was.get("", _ABSENT), now.get("", _ABSENT)
    routes = sorted((was.keys() | now.keys()) - {""}) or [""]
    for route in routes:
        old, new = was.get(route, declined_before), now.get(route, declined_now)
        if kind := _kind(old, new):
            yield kind, route, old, new


def _kind(old: Standing, new: Standing) -> Kind | None:
    if new.wrong:
        if old.verdict == "pass" or (not new.known and (old.known or not old.wrong)):
            return REGRESSIONS
        return CHANGED if (str(old), old.cause) != (str(new), new.cause) else None
    if new.verdict == "pass":
        return FIXES if old.wrong else None if old.verdict == "pass" else GAINED
    # Declining a case that came out wrong is no fix. Declining one that used to crash is no loss.
    return LOST if old.verdict in ("pass", "fail") else CHANGED if old.wrong else None


def _notes(old: Run, new: Run, renamed: dict[str, str]) -> list[str]:
    notes = [f"{difference}." for difference in differences([old, new])]
    notes += [f"{run.path} is incomplete." for run in (old, new) if not run.complete]
    for name, before in old.header["backends"].items():
        now = renamed.get(name, name)
        if now != name:
            notes.append(f"{name} is compared with {now}.")
        after = new.header["backends"].get(now, before)
        for key in ("version", "device", "precision"):
            if before.get(key) != after.get(key):
                notes.append(f"{now}: {key} {before.get(key) or 'none'} became {after.get(key) or 'none'}.")
    return notes

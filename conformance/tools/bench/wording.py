"""A benchmark's table and remarks, as plain text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from conformance.run.backend import Backend
from conformance.tools.bench.goals import Comparison
from conformance.tools.bench.timing import Route, Timed


class Wrong(NamedTuple):
    case: str
    route: Route
    beaten: bool
    """A route that passes is faster, so leaving this one out changes no ratio."""


def _milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds * 1000:.3f}"


def _named(route: Route) -> str:
    return route.backend.name + (f" ({route.call.route})" if route.call else "")


@dataclass(frozen=True)
class Table:
    width: int
    subject: Backend

    def _line(self, case: str, cells: Sequence[str], rival: str = "") -> str:
        return "  ".join([case.ljust(self.width), *(cell.rjust(11) for cell in cells), rival]).rstrip()

    def heading(self) -> str:
        return self._line(
            "case", [f"{self.subject.name} ms", "+ transfers", "of a copy", "other ms", "ratio"]
        )

    def row(self, case_id: str, timed: Timed, comparison: Comparison | None) -> str:
        cells = [next(route.verdict for route in timed.routes if route.backend is self.subject), "", ""]
        if comparison:
            times = comparison.seconds, comparison.with_transfers
            cells = [*map(_milliseconds, times), f"{comparison.copy_share:.0%}"]
        if not (rival := timed.rival_of(self.subject)):
            return self._line(case_id, cells)
        ratio = f"{comparison.ratio():.2f}x" if comparison else ""
        return self._line(case_id, [*cells, _milliseconds(rival.seconds), ratio], _named(rival))


def went_wrong(case_id: str, timed: Timed, subject: Backend) -> Iterator[Wrong]:
    rival = timed.rival_of(subject)
    for route in timed.routes:
        if route.verdict not in ("pass", "unsupported"):
            slower = rival and route.samples and route.seconds > rival.seconds
            yield Wrong(case_id, route, bool(slower) and route.backend is not subject)


def remarks(wrong: Sequence[Wrong], left_out: Mapping[str, str]) -> Iterator[str]:
    if count := sum(beaten for _, _, beaten in wrong):
        yield f"Not compared: {count} routes whose output does not pass, each slower than one that passes."
    notable = {(case_id, route.backend.name): route for case_id, route, beaten in wrong if not beaten}
    for (case_id, _), route in notable.items():
        taken = f" in {_milliseconds(route.seconds)} ms" if route.samples else ""
        seen = route.message.partition(";")[0][:100]
        yield f"Not compared: {case_id} on {_named(route)}, {route.verdict}{taken}: {seen}"
    for name, reason in left_out.items():
        yield f"Left out {name}: {reason}"

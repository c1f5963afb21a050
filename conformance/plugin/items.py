"""One pytest item per case and backend."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import pytest

from conformance.core.results.records import Gravity, Result, gravity
from conformance.core.results.wording import describe
from conformance.core.schema.case import Case
from conformance.run.fleet import Fleet

Status = Literal["passed", "failed", "known", "skipped"]


class CaseFile(pytest.File):
    def __init__(
        self, *, load: Callable[[Path], list[tuple[Case, list[str]]]], fleet: Fleet, **node: Any
    ) -> None:
        """`load` gives the file's cases, each with the backends to run it on."""
        super().__init__(**node)
        self.load, self.fleet = load, fleet

    def collect(self) -> Iterator["CaseItem"]:
        for case, backends in self.load(self.path):
            for backend in backends:
                # pytest tells the brackets from the name, as `--lf` needs, only in an id given as text.
                name = f"{case.id}[{backend}]"
                yield CaseItem.from_parent(
                    self, name=name, nodeid=f"{self.nodeid}::{name}", case=case, backend=backend
                )


class CaseItem(pytest.Item):
    parent: CaseFile

    def __init__(self, *, case: Case, backend: str, **node: Any) -> None:
        super().__init__(**node)
        self.case, self.backend = case, backend
        self.results: list[Result] = []
        self.earlier: tuple[Status, str] | None = None
        """What it gave in the run being resumed. It is reported again, so that pytest and JUnit count it."""
        if case.tags:
            self.extra_keyword_matches.update(case.tags)

    def judge(self) -> tuple[Status, str]:
        """Runs the item, and returns its status in pytest's terms with the text to show."""
        if self.earlier:
            return self.earlier
        self.results = self.parent.fleet.run(self.case, self.backend)
        return status_of(self.results)

    def runtest(self) -> None:
        status, text = self.judge()
        if status == "failed":
            pytest.fail(text, pytrace=False)
        if status == "known":
            pytest.xfail(text)
        if status == "skipped":
            pytest.skip(text)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return excinfo.value.msg
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def case_of(node_id: str) -> str:
    """The part of a node id that a case's items share."""
    return node_id.rpartition("[")[0] or node_id


def status_of(results: Sequence[Result]) -> tuple[Status, str]:
    """An item has the status of its gravest route."""
    gravest = max(results, key=gravity)
    if failing := [result for result in results if gravity(result) > Gravity.KNOWN_VIOLATION]:
        return "failed", "\n\n".join(map(describe, failing))
    if known := [result["divergence"] for result in results if result.get("known")]:
        return "known", f"known divergence: {', '.join(dict.fromkeys(known))}"
    if gravity(gravest) is Gravity.PASS:
        return "passed", ""
    return "skipped", f"{gravest['verdict']}: {gravest['message']}"

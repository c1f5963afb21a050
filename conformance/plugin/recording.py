"""The half of the plugin that runs once: writes the results and the report, and sums the run up."""

import json
from collections.abc import Generator
from typing import Any

import pytest

from conformance.errors import UserError
from conformance.plugin.collecting import HEADER
from conformance.plugin.plan import PLAN, as_usage_error
from conformance.reference.accepted import Precision
from conformance.report import check_replaceable, write_report, write_unfinished
from conformance.results.reading import Run
from conformance.results.records import Header
from conformance.results.wording import summary
from conformance.results.writing import RunWriter

WRITER = pytest.StashKey[RunWriter]()


class Recorder:
    def __init__(self, config: pytest.Config) -> None:
        self.config, self.plan = config, config.stash[PLAN]
        self.problems: list[str] = []
        self.session: pytest.Session | None = None

    @property
    def writer(self) -> RunWriter:
        """Takes the output folder on first use, so a run of other tests leaves it alone."""
        if WRITER not in self.config.stash:
            check_replaceable(self.plan.settings.out)
            self.config.stash[WRITER] = RunWriter(self.plan.settings.out, self.plan.settings.resume)
            self.config.add_cleanup(self.config.stash[WRITER].close)
        return self.config.stash[WRITER]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.session = session
        if self.plan.settings.resume:
            with as_usage_error():
                self.plan.done = self.writer.done

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Taken off the report, which pytest keeps until the end.
        header, lines = (vars(report).pop(f"conformance_{key}", None) for key in ("header", "results"))
        if lines is None or self.problems:
            return
        try:
            if header:
                self._begin(json.loads(header))
            self.writer.add_item(lines)
        except UserError as error:
            self.problems += error.problems
            raise pytest.UsageError("the run stops here") from None

    def _begin(self, header: Header) -> None:
        if first := self.writer.header:
            for name, info in header["backends"].items():
                if info["version"] != first["backends"][name]["version"]:
                    raise UserError(
                        f"workers have different versions of {name}, so their results cannot be one run"
                    )
            return
        for info in header["backends"].values():
            if "precision" in info:
                from conformance.faults.leniency import lets_through

                info["lets_through"] = lets_through(Precision(**info["precision"]))
        header["paths"] = [str(path) for path in self.plan.settings.cases]
        self.writer.begin(header)
        write_unfinished(self.plan.settings.out)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if header := getattr(node, "workeroutput", {}).get("conformance_header"):
            self.config.stash[HEADER] = json.loads(header)

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        try:
            if (
                self.plan.done
                and HEADER in self.config.stash
                and not self.writer.header
                and not self.problems
            ):
                self._begin(self.config.stash[HEADER])
            if WRITER in self.config.stash and self.writer.header and not self.problems:
                self._finish(session, self.writer.header)
        except UserError as error:
            self.problems += error.problems
            session.exitstatus = pytest.ExitCode.USAGE_ERROR
        yield

    def _finish(self, session: pytest.Session, header: Header) -> None:
        self.writer.end()
        write_report([Run(self.writer.path)], self.plan.settings.out)
        if session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = self.writer.tally.exit_status(header)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if WRITER in self.config.stash and self.writer.header:
            terminalreporter.section("conformance")
            terminalreporter.line("\n".join([*summary(self.writer, findings=False), *self.problems]))

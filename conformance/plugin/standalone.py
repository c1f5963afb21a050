"""`conformance run`: the pytest run, cut off from the working directory's own pytest set-up."""

import os
import signal
import sys
from collections.abc import Sequence
from typing import Any

import psutil
import pytest
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from conformance.core.errors import UserError
from conformance.core.results.wording import summary
from conformance.core.results.writing import RunWriter
from conformance.core.schema.loader import count_cases
from conformance.plugin.recording import WRITER, Recorder
from conformance.plugin.run_setup import SETUP, RunSetup
from conformance.run.settings import Settings

INTERRUPTED = 130

_UNUSED_PLUGINS = (
    "cacheprovider", "capture", "debugging", "doctest", "faulthandler", "legacypath", "logging",
    "pastebin", "stepwise", "subtests", "terminal", "threadexception", "tmpdir", "unittest",
    "unraisableexception", "warnings",
)  # fmt: skip
# A worker loads the cases and starts every framework, which takes seconds and a gigabyte or two.
_CASES_PER_WORKER = 2000
_BYTES_PER_WORKER = 2 * 2**30


class _Monitor:
    """Gives the run its setup, and shows progress in place of pytest's terminal output."""

    def __init__(self, setup: RunSetup) -> None:
        self.setup = setup
        self.config: pytest.Config | None = None
        self.trouble: list[str] = []
        columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        self.progress = Progress(
            *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
        )
        self.task = self.progress.add_task("starting", total=None)

    @property
    def writer(self) -> RunWriter | None:
        return self.config.stash.get(WRITER, None) if self.config else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        self.config, config.stash[SETUP] = config, self.setup

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when not in ("call", "teardown"):
            self.trouble.append(str(report.longrepr))
        if not self.progress.disable and (writer := self.writer) and writer.header:
            state = f"{len(writer.tally.new)} new findings" if writer.tally.new else "judging"
            self.progress.update(
                self.task, description=state, completed=writer.tally.items, total=writer.header["items"]
            )

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.trouble.append(report.longreprtext)

    def pytest_internalerror(self, excrepr: Any) -> bool:
        self.trouble.append(str(excrepr))
        return True


def _usual_workers(setup: RunSetup) -> int:
    if setup.settings.patterns:
        return 0
    cases = count_cases(setup.files.values(), setup.settings.tier) // (setup.settings.shard or (1, 1))[1]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A vendor's device may serve one process only, so a run spreads unasked only over built-in backends.
    shareable = all(target.builtin not in (None, "program") for target in setup.settings.backends)
    workers = min(cores, cases // _CASES_PER_WORKER, psutil.virtual_memory().available // _BYTES_PER_WORKER)
    return workers if workers > 1 and shareable else 0


def run(
    settings: Settings, workers: str | None = None, gateways: Sequence[str] = (), extra: Sequence[str] = ()
) -> int:
    """Returns the exit status. `extra` are further arguments for pytest."""
    setup = RunSetup.of(settings, stand_alone=True)
    arguments = [f"--config-file={os.devnull}", "--rootdir=.", "--noconftest", "--assert=plain", *extra]
    arguments += [
        "--disable-plugin-autoload",
        "-pconformance.plugin",
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
    ]
    if workers is None and not gateways:
        workers = "0" if any(argument.startswith("-k") for argument in extra) else str(_usual_workers(setup))
    if gateways:
        arguments += ["-pxdist.plugin", "--dist=load", *(f"--tx={gateway}" for gateway in gateways)]
    elif workers != "0":
        arguments += ["-pxdist.plugin", f"--numprocesses={workers}"]
    for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(variable, None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    monitor = _Monitor(setup)
    with monitor.progress:
        status = pytest.main(arguments, plugins=[monitor])
    return _conclude(monitor, status)


def _conclude(monitor: _Monitor, status: int) -> int:
    writer = monitor.writer
    if writer and writer.header:
        print("\n".join(summary(writer, findings=True)))
    recorders = (
        [plugin for plugin in monitor.config.pluginmanager.get_plugins() if isinstance(plugin, Recorder)]
        if monitor.config
        else []
    )
    if problems := monitor.trouble + [problem for recorder in recorders for problem in recorder.problems]:
        raise UserError(*dict.fromkeys(problems))
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        raise UserError("nothing to judge: no case is selected; see --tier, --op, --case and -k")
    if status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        return 2
    if not (writer and writer.header and monitor.config):
        return INTERRUPTED
    stopped_at_failure = monitor.config.getoption("maxfail") and (
        writer.tally.new or writer.tally.suite_failures
    )
    return writer.tally.exit_status(writer.header) if writer.complete or stopped_at_failure else INTERRUPTED

"""The pytest-xdist hooks: they hand each worker the run's set-up, and choose our scheduler."""

from collections.abc import Sequence
from functools import cache

import pytest
from xdist.scheduler import Scheduling
from xdist.workermanage import WorkerController

from conformance.plugin.run_setup import SETUP, as_usage_error
from conformance.plugin.scheduling import CaseScheduler


class Distributor:
    def __init__(self, config: pytest.Config) -> None:
        self.packed = cache(config.stash[SETUP].pack)
        self.workers = 0

    def pytest_xdist_setupnodes(self, specs: Sequence[object]) -> None:
        self.workers = len(specs)

    def pytest_configure_node(self, node: WorkerController) -> None:
        spec = node.gateway.spec
        with as_usage_error():
            node.workerinput["conformance"] = self.packed(with_files=not spec.popen or bool(spec.chdir))

    def pytest_xdist_make_scheduler(self, config: pytest.Config) -> Scheduling | None:
        return CaseScheduler(config, self.workers) if config.getoption("dist") == "load" else None

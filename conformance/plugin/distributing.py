"""pytest-xdist: hands each worker the setup, and keeps a case's items on one worker."""

from functools import cache
from itertools import groupby
from typing import Any

import pytest
from xdist.scheduler import LoadScheduling

from conformance.plugin.items import case_of
from conformance.plugin.run_setup import SETUP, as_usage_error

# Enough that a worker never waits, and few enough that the slow cases spread out.
_BATCH = 120
_HANDS = 32


class ByCase(LoadScheduling):  # type: ignore[misc]
    """Load scheduling whose batches end between cases, so each reference is computed once."""

    _dealt = False

    def _deal(self) -> None:
        """Neighbouring cases cost alike, and a batch that held all the sweeps would leave the others idle."""
        ids = self.collection
        others = [index for index in self.pending if ".py::" in ids[index]]
        items = (index for index in self.pending if ".py::" not in ids[index])
        cases = [list(group) for _, group in groupby(items, lambda index: case_of(ids[index]))]
        hands = (cases[start::_HANDS] for start in range(_HANDS))
        self.pending[:] = [index for hand in hands for case in hand for index in case] + others
        self._dealt = True

    def check_schedule(self, node: Any, duration: float = 0) -> None:
        if node.shutting_down:
            return
        if not self.pending:
            node.shutdown()
        elif len(self.node2pending[node]) < 2 or len(self.node2pending[node]) < self._batch() // 3:
            self._send_tests(node, _BATCH)

    def _batch(self) -> int:
        """Other tests are slow, so they go out singly."""
        if not self.pending or ".py::" in self.collection[self.pending[0]]:
            return 2
        return max(2, min(_BATCH, len(self.pending) // (4 * len(self.node2pending))))

    def _send_tests(self, node: Any, num: int) -> None:
        if not self._dealt:
            self._deal()
        ids, pending = self.collection, self.pending
        count = self._batch()
        while count < len(pending) and ".py::" not in ids[pending[count]]:
            if case_of(ids[pending[count]]) != case_of(ids[pending[count - 1]]):
                break
            count += 1
        super()._send_tests(node, count)


class Distributor:
    def __init__(self, config: pytest.Config) -> None:
        self.packed = cache(config.stash[SETUP].pack)

    def pytest_configure_node(self, node: Any) -> None:
        spec = node.gateway.spec
        with as_usage_error():
            node.workerinput["conformance"] = self.packed(with_files=not spec.popen or bool(spec.chdir))

    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> ByCase | None:
        return ByCase(config, log) if config.getoption("dist") == "load" else None

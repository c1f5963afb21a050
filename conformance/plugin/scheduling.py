"""The pytest-xdist scheduler: keeps a case's items on one worker, so each reference is computed once."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import groupby

import pytest
from xdist.report import report_collection_diff
from xdist.workermanage import WorkerController

from conformance.plugin.items import case_of

# A worker starts an item only once it knows the next one, or that there is none.
_SMALLEST_BATCH = 2
# Enough that a worker never waits, and few enough that the slow cases spread out.
_LARGEST_BATCH = 120
# Neighbouring cases cost alike, and a batch that held all the sweeps would leave the other workers idle.
# So a batch takes every 32nd case.
_STRIDE = 32


class CaseScheduler:
    """Implements xdist's `Scheduling` protocol. An item is known by its index in the collection."""

    def __init__(self, config: pytest.Config, workers: int) -> None:
        self._config, self._workers = config, workers
        self._collections: dict[WorkerController, Sequence[str]] = {}
        self._ids: Sequence[str] | None = None
        """The node ids that every worker collected; None until they are scheduled."""
        self._waiting: deque[int] = deque()
        self._sent: dict[WorkerController, list[int]] = {}
        """By worker, the items that it was sent and has not finished."""

    @property
    def nodes(self) -> list[WorkerController]:
        return list(self._sent)

    @property
    def collection_is_completed(self) -> bool:
        return len(self._collections) >= self._workers

    @property
    def has_pending(self) -> bool:
        return bool(self._waiting) or any(self._sent.values())

    @property
    def tests_finished(self) -> bool:
        """Whether the workers can be told to stop, upon which each runs its last item."""
        if not self.collection_is_completed or self._waiting:
            return False
        return all(len(items) < _SMALLEST_BATCH for items in self._sent.values())

    def add_node(self, node: WorkerController) -> None:
        self._sent[node] = []

    def add_node_collection(
        self,
        node: WorkerController,
        collection: Sequence[str],
        group_names: Sequence[str | None] | None = None,
    ) -> None:
        replaces_a_dead_worker = self._ids is not None
        if replaces_a_dead_worker and not self._agrees_with_first(node, collection):
            node.shutdown()
        else:
            self._collections[node] = collection

    def schedule(self) -> None:
        if self._ids is None:
            if not all(self._agrees_with_first(node, ids) for node, ids in self._collections.items()):
                return
            self._ids = next(iter(self._collections.values()))
            self._waiting.extend(_running_order(self._ids))
        self._supply(self.nodes)

    def mark_test_complete(self, node: WorkerController, item_index: int, duration: float = 0) -> None:
        self._sent[node].remove(item_index)
        self._supply([node])

    def mark_test_pending(self, item: str) -> None:
        assert self._ids is not None
        self._waiting.appendleft(self._ids.index(item))
        self._supply(self.nodes)

    def remove_pending_tests_from_node(self, node: WorkerController, indices: Sequence[int]) -> None:
        raise NotImplementedError("xdist calls this only for a scheduler that takes items back")

    def remove_node(self, node: WorkerController) -> str | None:
        """Returns the id of the item that the worker died in, if any. Its other items wait again."""
        unfinished = self._sent.pop(node)
        if not unfinished:
            return None
        assert self._ids is not None
        self._waiting.extend(unfinished[1:])
        self._supply(self.nodes)
        return self._ids[unfinished[0]]

    def _agrees_with_first(self, node: WorkerController, ids: Sequence[str]) -> bool:
        """Reports a collection error if the worker has other items than the first worker."""
        first, first_ids = next(iter(self._collections.items()))
        difference = report_collection_diff(first_ids, ids, first.gateway.id, node.gateway.id)
        if difference:
            report = pytest.CollectReport(node.gateway.id, "failed", difference, [])
            self._config.hook.pytest_collectreport(report=report)
        return not difference

    def _supply(self, nodes: Iterable[WorkerController]) -> None:
        """Sends a batch to each worker that runs low, and stops the workers when nothing waits."""
        ready = [node for node in nodes if node in self._collections and not node.shutting_down]
        for node in ready:
            if self._waiting and len(self._sent[node]) < max(_SMALLEST_BATCH, self._batch_size() // 3):
                batch = self._take_batch()
                self._sent[node] += batch
                node.send_runtest_some(batch)
        if not self._waiting:
            for node in ready:
                node.shutdown()

    def _batch_size(self) -> int:
        """Batches shrink toward the end, so that the workers finish together. Python tests are slow."""
        assert self._ids is not None
        if _is_python_test(self._ids[self._waiting[0]]):
            return _SMALLEST_BATCH
        share = len(self._waiting) // (4 * len(self._sent))
        return max(_SMALLEST_BATCH, min(_LARGEST_BATCH, share))

    def _take_batch(self) -> list[int]:
        """Takes the next items, and the rest of the last one's case."""
        assert self._ids is not None
        ids, waiting = self._ids, self._waiting
        batch = [waiting.popleft() for _ in range(min(self._batch_size(), len(waiting)))]
        if not _is_python_test(ids[batch[-1]]):
            while waiting and case_of(ids[waiting[0]]) == case_of(ids[batch[-1]]):
                batch.append(waiting.popleft())
        return batch


def _is_python_test(node_id: str) -> bool:
    return ".py::" in node_id


def _running_order(ids: Sequence[str]) -> list[int]:
    """The cases come first, with neighbours set apart. Python tests follow in their own order."""
    python_tests = [index for index, node_id in enumerate(ids) if _is_python_test(node_id)]
    items = [index for index, node_id in enumerate(ids) if not _is_python_test(node_id)]
    cases = [list(group) for _, group in groupby(items, lambda index: case_of(ids[index]))]
    spread = [case for start in range(_STRIDE) for case in cases[start::_STRIDE]]
    return [index for case in spread for index in case] + python_tests

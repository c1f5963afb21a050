"""The scheduler, driven as xdist drives it, with workers that only note what they are sent."""

from types import SimpleNamespace

from hypothesis import given, settings, strategies

from conformance.plugin.items import case_of
from conformance.plugin.scheduling import CaseScheduler


class Worker:
    def __init__(self, name):
        self.gateway = SimpleNamespace(id=name)
        self.queue, self.ran, self.shutting_down = [], [], False

    def send_runtest_some(self, indices):
        assert not self.shutting_down
        self.queue += indices

    def shutdown(self):
        self.shutting_down = True

    @property
    def can_run(self):
        return len(self.queue) >= 2 or (self.shutting_down and self.queue)


def item_ids(cases, backends, python_tests=0):
    ids = [f"a.yaml::case{case}[chip{backend}]" for case in range(cases) for backend in range(backends)]
    return ids + [f"test_a.py::test_it[{number}]" for number in range(python_tests)]


def join(scheduler, name, ids):
    worker = Worker(name)
    scheduler.add_node(worker)
    scheduler.add_node_collection(worker, ids)
    if scheduler.collection_is_completed:
        scheduler.schedule()
    return worker


def started(collections):
    errors = []
    hook = SimpleNamespace(pytest_collectreport=lambda report: errors.append(report.longreprtext))
    scheduler = CaseScheduler(SimpleNamespace(hook=hook), len(collections))
    return scheduler, [join(scheduler, f"gw{n}", ids) for n, ids in enumerate(collections)], errors


def finish(scheduler, workers, choose=lambda able: min(able, key=lambda worker: len(worker.ran))):
    while able := [worker for worker in workers if worker.can_run]:
        worker = choose(able)
        worker.ran.append(worker.queue.pop(0))
        scheduler.mark_test_complete(worker, worker.ran[-1])
    assert scheduler.tests_finished
    assert not scheduler.has_pending


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    cases=strategies.integers(0, 150),
    backends=strategies.integers(1, 9),
    python_tests=strategies.integers(0, 9),
    count=strategies.integers(1, 5),
    random=strategies.randoms(use_true_random=True),
)
def test_every_item_runs_once_and_a_case_stays_on_one_worker(cases, backends, python_tests, count, random):
    ids = item_ids(cases, backends, python_tests)
    scheduler, workers, _ = started([ids] * count)
    finish(scheduler, workers, random.choice)
    assert sorted(index for worker in workers for index in worker.ran) == list(range(len(ids)))
    seen = [{case_of(ids[index]) for index in worker.ran if ".yaml" in ids[index]} for worker in workers]
    assert sum(map(len, seen)) == cases


def test_neighbouring_cases_spread_over_the_workers():
    scheduler, workers, _ = started([item_ids(3000, 1)] * 2)
    finish(scheduler, workers)
    assert all(sum(index < 64 for index in worker.ran) >= 16 for worker in workers)


def test_a_dead_worker_loses_only_the_item_it_died_in():
    ids = item_ids(40, 3)
    scheduler, (dead, alive), _ = started([ids] * 2)
    assert scheduler.remove_node(dead) == ids[dead.queue[0]]
    replacement = join(scheduler, "gw2", ids)
    finish(scheduler, [alive, replacement])
    assert replacement.ran
    assert sorted([dead.queue[0], *alive.ran, *replacement.ran]) == list(range(len(ids)))


def test_workers_that_collect_other_items_run_nothing():
    scheduler, workers, errors = started([item_ids(3, 1), item_ids(4, 1)])
    assert "case3" in errors[0]
    assert scheduler.tests_finished
    assert not any(worker.queue for worker in workers)

    scheduler, _, errors = started([item_ids(30, 1)])
    late = join(scheduler, "gw1", item_ids(31, 1))
    assert "case30" in errors[0]
    assert (late.queue, late.shutting_down) == ([], True)

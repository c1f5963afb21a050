"""Batches and their cache give each call its own answer, whatever is converted beside it."""

import hashlib
import multiprocessing
import os

from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.backends._paths.batches import Batches, Job
from conformance.backends._paths.cache import Cache
from conformance.core.call import Outcome


def key(number):
    return hashlib.sha256(str(number).encode()).hexdigest()


def job(number):
    return Job(key(number), f"kind {number % 3}", number)


class Converter:
    """Fails a whole batch for one bad call, as real converters do."""

    def __init__(self, refused=(), crashing=()):
        self.refused, self.crashing, self.batches = refused, crashing, []

    def __call__(self, batch):
        numbers = [one.call for one in batch]
        self.batches.append(numbers)
        if set(numbers) & set(self.crashing):
            return Outcome("crash", message=f"crashed on {numbers}")
        if set(numbers) & set(self.refused):
            return Outcome("unsupported", message=f"refused {numbers}")
        return [f"file {number}".encode() for number in numbers]

    def alone(self, number):
        found = self([job(number)])
        return found if isinstance(found, Outcome) else found[0]


def batches(converter, folder, size, count):
    return Batches(converter, Cache(folder), size, map(job, range(count)))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.permutations(range(20)), st.integers(1, 12), *[st.sets(st.integers(0, 19), max_size=4)] * 2)
def test_each_call_gets_what_it_would_get_alone(tmp_path_factory, order, size, refused, crashing):
    converter = Converter(refused, crashing)
    converting = batches(converter, tmp_path_factory.mktemp("cache"), size, 20)
    assert [converting.converted(job(number)) for number in order] == list(map(converter.alone, order))


def test_a_later_run_repeats_only_what_crashed(tmp_path):
    first, second = Converter([2], [5]), Converter([2], [5])
    for converter in (first, second):
        converting = batches(converter, tmp_path, 8, 8)
        for number in range(8):
            converting.converted(job(number))
    assert len(first.batches[0]) == 8
    assert second.batches == [[5]]


def convert_all(folder, order):
    converter = Converter()
    converting = batches(converter, folder, 7, 200)
    assert all(converting.converted(job(number)) == f"file {number}".encode() for number in order)
    return [number for batch in converter.batches for number in batch]


def test_workers_share_the_work(tmp_path):
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        done = pool.starmap(convert_all, [(tmp_path, range(200)), (tmp_path, range(199, -1, -1))])
    assert sorted(done[0] + done[1]) == list(range(200))


def test_a_damaged_entry_is_converted_again(tmp_path):
    batches(Converter(), tmp_path, 1, 1).converted(job(0))
    entry = tmp_path / key(0)
    entry.write_bytes(entry.read_bytes()[:-1])
    converter = Converter()
    assert batches(converter, tmp_path, 1, 1).converted(job(0)) == b"file 0"
    assert converter.batches == [[0]]


def test_the_cache_stays_within_its_limit_and_keeps_what_is_used(tmp_path):
    limit = 400_000
    cache = Cache(tmp_path, limit)
    for number in range(100):
        cache.put(key(number), os.urandom(10_000))
        os.utime(tmp_path / key(number), (number, number))
        assert cache.get(key(0))
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= limit
    assert cache.get(key(99))
    assert cache.get(key(1)) is None

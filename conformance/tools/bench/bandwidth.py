"""How fast this machine copies memory, as a yardstick for kernels that do little else."""

import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _copying(size: int, budget: float) -> float:
    source, target = np.ones(size, np.uint8), np.ones(size, np.uint8)
    samples: list[float] = []
    deadline = time.perf_counter() + budget
    while len(samples) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        np.copyto(target, source)
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def copy_seconds(traffic: int, budget: float) -> float:
    """The time for all cores to copy, each its own share, until this many bytes are read and written."""
    threads = cores()
    with ThreadPoolExecutor(threads) as pool:
        return statistics.mean(
            pool.map(_copying, [max(1, traffic // 2 // threads)] * threads, [budget] * threads)
        )

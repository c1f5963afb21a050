"""Runs the script of a fault that depends on the heap, since it may show in a worker and not in a script."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from conformance.core.judging.failure import Failure
from conformance.explain.reproduce.script import has_script, script
from conformance.explain.reproduce.shrinking import Shrinker
from conformance.run.backend import Backend

_RUNS = 5
_LOST = ("crash", "timeout")
_LONGEST_SECONDS = 60


class Smallest(NamedTuple):
    failure: Failure
    repeated: bool = False
    """Its script has to make the call many times."""
    steady: bool = True
    """False where the script passed on some runs."""


def shrink_and_confirm(shrinker: Shrinker, failure: Failure, seconds: float) -> Smallest:
    """The smallest failure whose script keeps failing; the failure itself, if there is none."""
    divergence, backend = shrinker.divergence(failure), shrinker.backend
    trail = shrinker.trail(failure, seconds)
    if not (divergence and divergence.cpu_dependent and has_script(backend)):
        return Smallest(trail[-1])
    repeated = failure.verdict in _LOST
    # Each try costs processes, so the steps back along the trail double.
    places = dict.fromkeys([*(len(trail) - 2**power for power in range(len(trail).bit_length())), 0])
    for place in places:
        source = script(backend, trail[place], divergence.cause, shrinker.tolerance, repeated)
        if all(_ends_in(failure.verdict, backend, source) for _ in range(_RUNS)):
            return Smallest(trail[place], repeated)
    return Smallest(failure, repeated, steady=False)


def _ends_in(verdict: str, backend: Backend, source: str) -> bool:
    """A script that fails in another way may be showing another fault."""
    lost = verdict in _LOST
    with tempfile.TemporaryDirectory(prefix="conformance-") as folder:
        path = Path(folder, "reproducer.py")
        path.write_text(source, encoding="utf-8")
        command = [backend.adapter.command()[0], str(path)]
        try:
            done = subprocess.run(command, capture_output=True, timeout=backend.timeout or _LONGEST_SECONDS)
        except subprocess.TimeoutExpired:
            return lost
    return done.returncode not in (0, 1) if lost else done.returncode == 1

"""Runs the script of a fault that depends on the heap, since it may show in a worker and not in a script."""

import subprocess
import tempfile
from pathlib import Path

from conformance.core.judging.failure import Failure
from conformance.explain.reproduce.script import has_script, script
from conformance.explain.reproduce.shrinking import Shrinker
from conformance.run.backend import Backend

_RUNS = 5
_LONGEST_SECONDS = 60


def shrink_and_confirm(shrinker: Shrinker, failure: Failure, seconds: float) -> tuple[Failure, bool]:
    """The smallest failure whose script keeps failing, and whether there is one; else the failure itself."""
    divergence, backend = shrinker.divergence(failure), shrinker.backend
    trail = shrinker.trail(failure, seconds)
    if not (divergence and divergence.cpu_dependent and has_script(backend)):
        return trail[-1], True
    # Each try costs processes, so the steps back along the trail double.
    places = dict.fromkeys([*(len(trail) - 2**power for power in range(len(trail).bit_length())), 0])
    for place in places:
        source = script(backend, trail[place], divergence.cause, shrinker.tolerance)
        if all(_ends_in(failure.verdict, backend, source) for _ in range(_RUNS)):
            return trail[place], True
    return failure, False


def _ends_in(verdict: str, backend: Backend, source: str) -> bool:
    """A script that fails in another way may be showing another fault."""
    lost = verdict in ("crash", "timeout")
    with tempfile.TemporaryDirectory(prefix="conformance-") as folder:
        path = Path(folder, "reproducer.py")
        path.write_text(source, encoding="utf-8")
        command = [backend.adapter.command()[0], str(path)]
        try:
            done = subprocess.run(command, capture_output=True, timeout=backend.timeout or _LONGEST_SECONDS)
        except subprocess.TimeoutExpired:
            return lost
    return done.returncode not in (0, 1) if lost else done.returncode == 1

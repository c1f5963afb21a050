"""What a fix costs in time: the original and the fixed model take turns on one worker."""

from pathlib import Path
from statistics import median
from typing import NamedTuple

from conformance.run.backend import Backend
from conformance.run.model_files import run_model_file
from conformance.tools.scan.whole.model import Tensors

_TURNS = 3
_SECONDS_A_TURN = 0.2
_MOST_RUNS_A_TURN = 50


class Timed(NamedTuple):
    path: Path
    as_written: bool


def side_by_side(backend: Backend, feeds: Tensors, *models: Timed) -> list[float | None]:
    """The median seconds of one inference of each model, or None for one that does not run."""
    times: list[list[float]] = [[] for _ in models]
    for _ in range(_TURNS):
        for model, own in zip(models, times, strict=True):
            # The first turn finds out how many runs fit in the others.
            runs = min(int(_SECONDS_A_TURN / median(own)) + 1, _MOST_RUNS_A_TURN) if own else 1
            own += run_model_file(
                backend, model.path, feeds, as_written=model.as_written, timed_runs=runs
            ).seconds
    return [median(own) if own else None for own in times]

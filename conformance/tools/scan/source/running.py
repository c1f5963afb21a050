"""Runs a source model in a worker process, so that what the user's code does is only a message."""

import sys
import traceback
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.run.workers import wire
from conformance.run.workers.process import Worker, WorkerLost
from conformance.run.workers.serve import private_streams
from conformance.tools.scan.source.loading import load
from conformance.tools.scan.source.sketches import LENGTH, layouts, sketch
from conformance.tools.scan.source.tracing import Operation, Tracer

_ENVIRONMENT = {"PYTHONWARNINGS": "ignore", "PYTHONDONTWRITEBYTECODE": "1", "OMP_WAIT_POLICY": "PASSIVE"}
_LONGEST_MESSAGE = 600


class SourceFailed(UserError):
    """The source did not load, or did not run on these inputs."""


@dataclass
class Trace:
    operations: list[Operation]
    sketches: Array
    """One row for each operation."""
    output_positions: list[int]
    outputs: list[Array]


class Source:
    def __init__(self, name: str, memory_limit: int, seconds: float) -> None:
        self.name, self.seconds = name, seconds
        # -P: the working directory may hold a torch.py.
        self.worker = Worker([sys.executable, "-P", "-m", __name__], _ENVIRONMENT, memory_limit)

    def trace(self, feeds: dict[str, Array]) -> Trace:
        reply, (sketches, *outputs) = self._ask(feeds, None)
        return Trace([Operation(**each) for each in reply["operations"]], sketches, reply["outputs"], outputs)

    def result(self, feeds: dict[str, Array], position: int) -> Array:
        """The whole result of one operation."""
        return self._ask(feeds, position)[1][0]

    def _ask(self, feeds: dict[str, Array], position: int | None) -> tuple[wire.Message, list[Array]]:
        try:
            self.worker.allow(self.seconds)
            self.worker.send(
                {"source": self.name, "fed": list(feeds), "position": position}, list(feeds.values())
            )
            reply, arrays = self.worker.receive()
        except WorkerLost as lost:
            raise UserError(f"--source {self.name}: its worker stopped ({lost})") from lost
        if "problem" in reply:
            raise SourceFailed(f"--source {self.name}: {reply['problem']}")
        return reply, arrays

    def close(self) -> None:
        self.worker.close(grace=0)


def _traced(
    tracer: Tracer, feeds: dict[str, Array], position: int | None
) -> tuple[wire.Message, list[Array]]:
    operations: list[wire.Message] = []
    kept: list[Array] = []

    def watch(operation: Operation, array: Array) -> None:
        if position is None:
            kept.append(sketch(array))
        elif position == len(operations):
            kept.append(array.copy())
        operations.append(asdict(operation) | {"size": array.size})

    outputs = tracer(feeds, watch)
    if position is not None:
        return {}, kept
    message = {"operations": operations, "outputs": [own for own, _ in outputs]}
    return message, [np.reshape(kept, (-1, LENGTH)), *(array for _, array in outputs)]


def _in_a_layout_that_runs(
    tracer: Tracer, names: Sequence[str], arrays: Sequence[Array], position: int | None
) -> tuple[wire.Message, list[Array]]:
    """A converter may have moved the inputs' channels. Raises the error of the inputs as they are."""
    errors = []
    for choice in range(max((len(layouts(array)) for array in arrays), default=1)):
        moved = [layouts(array)[choice if array.ndim > 2 else 0] for array in arrays]
        try:
            return _traced(tracer, dict(zip(names, moved, strict=True)), position)
        except Exception as error:
            errors.append(error)
    raise errors[0]


def _problem(error: BaseException, stage: str) -> str:
    if isinstance(error, UserError):
        return str(error)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_users(frame.filename)]
    place = f" at {own[-1].filename}:{own[-1].lineno}" if own else ""
    return f"it did not {stage}{place}: {type(error).__name__}: {str(error)[:_LONGEST_MESSAGE]}"


def _is_users(file: str) -> bool:
    return file.startswith(sys.path[0]) and "site-packages" not in file and "/tools/scan/source/" not in file


def _serve() -> None:
    requests, replies = private_streams()
    tracer = None
    while True:
        request = wire.read_message(requests)
        arrays = wire.read_tensors(requests, request)
        try:
            tracer = tracer or load(request["source"])
            reply, arrays = _in_a_layout_that_runs(tracer, request["fed"], arrays, request["position"])
        except (Exception, SystemExit) as error:
            reply, arrays = {"problem": _problem(error, "run on the file's inputs" if tracer else "load")}, []
        replies.writelines(wire.encode(reply, arrays))
        replies.flush()


if __name__ == "__main__":
    _serve()

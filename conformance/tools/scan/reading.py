"""Reads a model in a worker process, so that a crash in a parser or a runtime is only a message."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.formats.nodes import Node, Outline, Reading
from conformance.formats.request import ScanRequest
from conformance.run.workers import wire
from conformance.run.workers.process import Worker, WorkerLost
from conformance.run.workers.serve import private_streams

READERS = {
    # The module that reads each format. They are slow to import, and only the worker needs one.
    ".onnx": "conformance.formats.onnx.reading.model",
    ".tflite": "conformance.formats.tflite.model",
    ".prototxt": "conformance.formats.caffe.model",
    ".param": "conformance.formats.ncnn.reading.model",
    ".xml": "conformance.formats.openvino.reading.model",
}
SUFFIXES = tuple(READERS)
SECONDS = 300.0

_OUTLINE = TypeAdapter[Outline | None](Outline | None)


def read_here(request: ScanRequest, before_run: Callable[[], None] = lambda: None) -> Reading:
    """Reads a model in this process. If that takes a run of the model, it calls `before_run` first."""
    path = Path(request.path)
    if not path.is_file():
        raise UserError(f"{path}: no such file")
    if path.suffix.lower() not in SUFFIXES:
        raise UserError(f"{path}: a model's name ends in one of {', '.join(SUFFIXES)}")
    try:
        reading: Reading = import_module(READERS[path.suffix.lower()]).read(request, before_run)
    except UserError:
        raise
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from error
    except Exception as error:
        # The parsers check little, so damage can surface anywhere and as anything.
        raise UserError(
            f"{path}: damaged, or not a model ({type(error).__name__}: {str(error)[:300]})"
        ) from error
    return reading


def read_model(request: ScanRequest, memory_limit: int, run_seconds: float | None = None) -> Reading:
    """Reads a model in a worker. If running the model kills the worker, it is read again without a run."""
    # -P: a model's folder may be the working directory, and hold Python files.
    worker = Worker([sys.executable, "-P", "-m", __name__], {"PYTHONWARNINGS": "ignore"}, memory_limit)
    reading, ran = Reading(), False
    try:
        worker.allow(SECONDS)
        worker.send(asdict(request))
        while True:
            message, constants = worker.receive()
            if "problems" in message:
                raise UserError(*message["problems"])
            if "others" in message:
                outline = _OUTLINE.validate_python(json.loads(constants[0].tobytes()))
                return replace(reading, others=message["others"], notes=message["notes"], outline=outline)
            if "running" in message:
                ran = True
                worker.allow(run_seconds or SECONDS)
            else:
                worker.allow(SECONDS)
                reading.nodes.append(_with_values(Node(**message["node"]), constants))
    except WorkerLost as lost:
        if not ran:
            raise UserError(f"{request.path}: damaged, or too large: its reader stopped ({lost})") from lost
        return read_model(replace(request, cannot_run=f"running the model failed ({lost})"), memory_limit)
    finally:
        worker.close(grace=0)


def _with_values(node: Node, constants: list[Array]) -> Node:
    for tensor in (node.entry or {}).get("inputs", ()):
        if "values" in tensor:
            tensor["values"] = constants[tensor["values"]]
    return node


def _serve() -> None:
    requests, replies = private_streams()

    def send(message: wire.Message, *constants: Array) -> None:
        replies.writelines(wire.encode(message, constants))
        replies.flush()

    asked = wire.read_message(requests)
    del asked["tensors"]
    try:
        reading = read_here(ScanRequest(**asked), lambda: send({"running": True}))
    except UserError as error:
        return send({"problems": error.problems})
    for node in reading.nodes:
        constants: list[Array] = []
        for tensor in (node.entry or {}).get("inputs", ()):
            if "values" in tensor:
                constants.append(tensor["values"])
                tensor["values"] = len(constants) - 1
        send({"node": vars(node)}, *constants)
    # As a tensor, since a large model's is longer than a message may be.
    outline = json.dumps(asdict(reading.outline) if reading.outline else None).encode()
    return send({"others": reading.others, "notes": reading.notes}, np.frombuffer(outline, np.uint8))


if __name__ == "__main__":
    _serve()

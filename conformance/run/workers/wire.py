"""The framing of docs/backends/protocol.md: one line of JSON, then the raw bytes of the tensors it lists."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from conformance.core.tensors import DTYPES, Array, dtype_name, numpy_dtype

PROTOCOL = 1
MAX_LINE_BYTES = 2**24
# Twice the case files' limit on elements, at eight bytes each.
MAX_TENSOR_BYTES = 2**32

Message = dict[str, Any]


class ProtocolError(Exception):
    """The other side wrote something that is not a message."""

    def __init__(self, problem: str, found: bytes | None = None) -> None:
        super().__init__(problem)
        self.found = found


class Reader(Protocol):
    def readline(self, limit: int, /) -> bytes: ...

    def readinto(self, buffer: memoryview, /) -> int: ...


def encode(message: Message, tensors: Sequence[Array] = ()) -> list[memoryview]:
    described = [{"dtype": dtype_name(tensor.dtype), "shape": list(tensor.shape)} for tensor in tensors]
    line = json.dumps({**message, "tensors": described}).encode() + b"\n"
    flat = (
        np.ascontiguousarray(tensor, numpy_dtype(dtype_name(tensor.dtype))).reshape(-1) for tensor in tensors
    )
    return [memoryview(line), *(tensor.view(np.uint8).data for tensor in flat)]


def read_message(reader: Reader) -> Message:
    """Raises `EOFError` if the stream ends first."""
    line = reader.readline(MAX_LINE_BYTES)
    if not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
        raise EOFError
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise ProtocolError("expected a line with a JSON object", line)
    return message


def read_tensors(reader: Reader, message: Message) -> list[Array]:
    described = message.get("tensors", [])
    if not isinstance(described, list):
        raise ProtocolError("`tensors` must be a list")
    return [_read_tensor(reader, description) for description in described]


def _read_tensor(reader: Reader, description: Any) -> Array:
    if not isinstance(description, dict) or description.get("dtype") not in DTYPES:
        raise ProtocolError(f"a tensor needs a dtype out of {', '.join(DTYPES)}")
    dtype, shape = numpy_dtype(description["dtype"]), description.get("shape")
    if not isinstance(shape, list) or len(shape) > 32 or any(type(n) is not int or n < 0 for n in shape):
        raise ProtocolError("a tensor needs a shape: a list of whole numbers")
    if math.prod(length or 1 for length in shape) * dtype.itemsize > MAX_TENSOR_BYTES:
        raise ProtocolError(f"a tensor of shape {shape} is past the limit of {MAX_TENSOR_BYTES:,} bytes")
    raw = np.empty(math.prod(shape) * dtype.itemsize, np.uint8)
    if raw.size and reader.readinto(raw.data) != raw.size:
        raise EOFError
    return raw.view(dtype).reshape(shape)

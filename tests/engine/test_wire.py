"""The framing between the host and a worker or an external program."""

import io
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.core.tensors import DTYPES, numpy_dtype
from conformance.run.workers import wire

QUICK = settings(derandomize=True, deadline=None)
JSON = st.recursive(
    st.sampled_from([None, True, -1, 0, 3, 2**70, 0.5, "float32", "object"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["dtype", "shape", "tensors"]), inner),
    max_leaves=8,
)


def decode(data):
    reader = io.BytesIO(data)
    message = wire.read_message(reader)
    return message, wire.read_tensors(reader, message)


@QUICK
@given(st.sampled_from(DTYPES), st.lists(st.integers(0, 3), max_size=4), st.text(), st.data())
def test_a_message_arrives_whole_or_not_at_all(dtype, shape, text, data):
    tensor = np.arange(int(np.prod(shape))).reshape(shape).astype(numpy_dtype(dtype)).T
    encoded = b"".join(wire.encode({"text": text}, [tensor]))
    message, [received] = decode(encoded)
    assert (message["text"], received.dtype, received.shape) == (text, tensor.dtype, tensor.shape)
    assert np.array_equal(received, tensor)
    with pytest.raises(EOFError):
        decode(encoded[: data.draw(st.integers(0, len(encoded) - 1))])


@QUICK
@given(JSON, JSON, JSON, st.binary())
def test_nonsense_is_a_protocol_error(anything, dtype, shape, rest):
    for message in (
        anything,
        {"tensors": [{"dtype": dtype, "shape": shape}]},
        {"tensors": [{"dtype": "int8", "shape": shape}]},
    ):
        with suppress(wire.ProtocolError, EOFError):
            _, tensors = decode(json.dumps(message).encode() + b"\n" + rest)
            assert sum(tensor.nbytes for tensor in tensors) <= len(rest)

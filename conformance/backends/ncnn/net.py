"""Writes a net in ncnn's .param text, and the source that loads and runs it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from conformance.core.call import Call

PRELUDE = """
import ncnn

def check(status, call):
    if status != 0:
        raise RuntimeError(f"{call} returned {status}")

def load(param, weights=b""):
    net = ncnn.Net()
    check(net.load_param_mem(param), "load_param_mem")
    if weights:
        net.load_model_mem(weights)
    else:
        check(net.load_model(ncnn.DataReaderFromEmpty()), "load_model")
    return net

def extract(net, blobs):
    with net.create_extractor() as extractor:
        for name, blob in blobs.items():
            check(extractor.input(name, blob), "input")
        status, output = extractor.extract("y")
        check(status, "extract")
        return output
"""

_MAGIC = 7767517
_ARRAY_KEY = -23300
# The ids of MemoryData's w, h, d and c, outermost axis first.
_SHAPE_KEYS = {1: (0,), 2: (1, 0), 3: (2, 1, 0), 4: (2, 11, 1, 0)}

Parameters = Mapping[int, int | float | Sequence[float]]
"""By id. ncnn tells a float from an integer by how it is written."""


class Fed(NamedTuple):
    mat: str
    """Source for an ncnn.Mat."""


class Stored(NamedTuple):
    shape: Sequence[int]
    weights: bytes


def call(
    route: str,
    layer: str,
    parameters: Parameters,
    blobs: Sequence[Fed | Stored],
    result: str = "output.numpy()",
) -> Call:
    named = {f"in{position}": blob for position, blob in enumerate(blobs)}
    lines = [_source_layer(name, blob) for name, blob in named.items()]
    lines.append(f"{layer} op {len(named)} 1 {' '.join(named)} y {_text(parameters)}")
    param = "\n".join([str(_MAGIC), f"{len(lines)} {len(lines)}", *lines])
    weights = b"".join(blob.weights for blob in blobs if isinstance(blob, Stored))
    fed = ", ".join(f"{name!r}: {blob.mat}" for name, blob in named.items() if isinstance(blob, Fed))
    return Call(
        route,
        build=f'net = load("""{param}\n"""{", weights" * bool(weights)})',
        feed=f"blobs = {{{fed}}}",
        run="output = extract(net, blobs)",
        fetch=f"y = np.array({result})",
        data={"weights": weights} if weights else {},
        shown=lines[-1],
    )


def _source_layer(name: str, blob: Fed | Stored) -> str:
    if isinstance(blob, Fed):
        return f"Input {name} 0 1 {name}"
    shape = dict(zip(_SHAPE_KEYS[len(blob.shape)], blob.shape, strict=True))
    return f"MemoryData {name} 0 1 {name} {_text(shape)}"


def _text(parameters: Parameters) -> str:
    words = []
    for key, value in parameters.items():
        if isinstance(value, int):
            words.append(f"{key}={int(value)}")
        elif isinstance(value, float):
            words.append(f"{key}={_float(value)}")
        elif value:
            words.append(f"{_ARRAY_KEY - key}={','.join([str(len(value)), *map(_float, value)])}")
    return " ".join(words)


def _float(value: float) -> str:
    """ncnn reads at most 15 characters; nine digits identify a float32."""
    short = repr(float(value))
    return short if len(short) <= 10 else f"{value:.8e}"

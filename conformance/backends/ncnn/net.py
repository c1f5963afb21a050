"""Writes the source that loads and runs a net of one layer."""

from collections.abc import Sequence
from typing import NamedTuple

from conformance.core.call import Call
from conformance.formats.ncnn.layers import AXIS_NAMES
from conformance.formats.ncnn.param import Parameters, layer_line, net_text


class Fed(NamedTuple):
    """An input that is given when the net runs."""

    mat: str
    """Source for an ncnn.Mat."""


class Stored(NamedTuple):
    """An input that is among the net's weights."""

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
    lines.append(layer_line(layer, "op", list(named), "y", parameters))
    weights = b"".join(blob.weights for blob in blobs if isinstance(blob, Stored))
    fed = ", ".join(f"{name!r}: {blob.mat}" for name, blob in named.items() if isinstance(blob, Fed))
    param = f'"""{net_text(lines)}"""'
    return Call(
        route,
        build=f"net = load({param}, weights)" if weights else f"net = load({param})",
        feed=f"blobs = {{{fed}}}",
        run="output = extract(net, blobs)",
        fetch=f"y = np.array({result})",
        data={"weights": weights} if weights else {},
        shown=lines[-1],
    )


def _source_layer(name: str, blob: Fed | Stored) -> str:
    if isinstance(blob, Fed):
        return layer_line("Input", name, [], name, {})
    shape = dict(zip(AXIS_NAMES[len(blob.shape)], blob.shape, strict=True))
    return layer_line("MemoryData", name, [], name, shape)

"""Writes ncnn's .param text."""

from collections.abc import Mapping, Sequence

from conformance.formats.ncnn.layers import PARAMETER_IDS

MAGIC = 7767517
# An array's key is this, less the parameter's id.
ARRAY_KEY = -23300

Parameters = Mapping[str, int | float | Sequence[float]]
"""A layer's parameters by name. ncnn tells a float from an integer by how it is written."""


def net_text(layers: Sequence[str]) -> str:
    """The text of a net whose layers have one output each."""
    return "\n".join([str(MAGIC), f"{len(layers)} {len(layers)}", *layers, ""])


def layer_line(layer: str, name: str, inputs: Sequence[str], output: str, parameters: Parameters) -> str:
    words = [layer, name, str(len(inputs)), "1", *inputs, output]
    for parameter, value in parameters.items():
        key = PARAMETER_IDS[layer][parameter]
        if isinstance(value, int):
            words.append(f"{key}={int(value)}")
        elif isinstance(value, float):
            words.append(f"{key}={_float(value)}")
        elif value:
            words.append(f"{ARRAY_KEY - key}={','.join([str(len(value)), *map(_float, value)])}")
    return " ".join(words)


def _float(value: float) -> str:
    """ncnn reads at most 15 characters; nine digits identify a float32."""
    short = repr(float(value))
    return short if len(short) <= 10 else f"{value:.8e}"

"""Cuts an ncnn net of many calls into a net for each. No name in one depends on the others."""

import json
import math
from typing import NamedTuple


class Layer(NamedTuple):
    kind: str
    inputs: list[str]
    outputs: list[str]
    parameters: list[str]
    weights: bytes


# The parameters whose product is the number of a layer's weights, which are float32.
WEIGHT_LENGTHS = {"MemoryData": ("0", "1", "2", "11"), "PReLU": ("0",)}


def layers_of(param: str, weights: bytes) -> list[Layer]:
    layers = []
    for line in param.splitlines()[2:]:
        kind, _, inputs, outputs, *words = line.split()
        middle, end = int(inputs), int(inputs) + int(outputs)
        stated = dict(word.split("=", 1) for word in words[end:])
        lengths = [int(stated.get(key, 1)) for key in WEIGHT_LENGTHS.get(kind, ())]
        size = 4 * math.prod(lengths) if lengths else 0
        layers.append(Layer(kind, words[:middle], words[middle:end], words[end:], weights[:size]))
        weights = weights[size:]
    if weights:
        raise ValueError("the net has weights of a layer that the suite cannot cut out")
    return layers


def split(file: bytes, counts: list[int]) -> list[bytes]:
    whole, files, first = json.loads(file), [], 0
    layers = layers_of(whole["param"], bytes.fromhex(whole["bin"]))
    for position, count in enumerate(counts):
        names = {f"in{first + at}": f"in{at}" for at in range(count)} | {f"out{position}": "out0"}
        axes = {name: whole["batch_axes"][old] for old, name in names.items() if old in whole["batch_axes"]}
        part = part_of(layers, set(names))
        weights = b"".join(layer.weights for layer in part)
        files.append(json.dumps({"param": param_of(part, names), "bin": weights.hex(), "batch_axes": axes}))
        first += count
    return [file.encode() for file in files]


def part_of(layers: list[Layer], needed: set[str]) -> list[Layer]:
    """The layers that give these blobs. The Split of a constant that calls share is cut too."""
    part: list[Layer] = []
    for layer in reversed(layers):
        if not (outputs := [blob for blob in layer.outputs if blob in needed]):
            continue
        needed.update(layer.inputs)
        if layer.kind != "Split":
            part.append(layer)
        elif len(outputs) > 1:
            part.append(layer._replace(outputs=outputs))
        else:
            part = [reading_instead(later, outputs[0], layer.inputs[0]) for later in part]
    return part[::-1]


def reading_instead(layer: Layer, old: str, new: str) -> Layer:
    return layer._replace(inputs=[new if blob == old else blob for blob in layer.inputs])


def param_of(layers: list[Layer], names: dict[str, str]) -> str:
    lines = []
    for position, (kind, inputs, outputs, parameters, _) in enumerate(layers):
        blobs = [names.setdefault(blob, f"blob{len(names)}") for blob in (*inputs, *outputs)]
        lines.append(
            " ".join([kind, f"layer{position}", f"{len(inputs)} {len(outputs)}", *blobs, *parameters])
        )
    return "\n".join(["7767517", f"{len(layers)} {len(names)}", *lines, ""])

"""ncnn's PriorBox as a case entry."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from conformance.api import Unsupported
from conformance.formats.ncnn.layers import FROM_INPUTS
from conformance.formats.ncnn.reading.blobs import Blobs
from conformance.formats.ncnn.reading.text import Layer
from conformance.formats.nodes import Entry
from conformance.reference.prior_box.boxes import SAME_RATIO

_SIDES = ("height", "width")
_VARIANCES = (0.1, 0.1, 0.2, 0.2)


def prior_box_entry(layer: Layer, blobs: Blobs) -> Entry:
    feature, image = blobs.shape(layer.inputs[0])[-2:], [layer.integer(f"image_{side}") for side in _SIDES]
    if FROM_INPUTS in image:
        if len(layer.inputs) < 2:
            raise Unsupported("without an image it makes MXNet's boxes, which have no variances")
        fed = blobs.shape(layer.inputs[1])[-2:]
        image = [own if given == FROM_INPUTS else given for given, own in zip(image, fed, strict=True)]
    entry: Entry = {"op": "prior_box", "feature": feature, "image": image}
    entry["clip"] = bool(layer.integer("clip"))
    entry["variance"] = [layer.number(f"variances{corner}", usual) for corner, usual in enumerate(_VARIANCES)]
    return entry | _sizes(layer) | _placement(layer, feature, image)


def _sizes(layer: Layer) -> Entry:
    small, large, listed = map(layer.numbers, ("min_sizes", "max_sizes", "aspect_ratios"))
    flip = bool(layer.integer("flip", 1))
    ratios = [each for ratio in listed for each in ((ratio, 1 / ratio) if flip else (ratio,))]
    if all(larger - smaller >= SAME_RATIO for smaller, larger in pairwise(sorted([1, *ratios]))):
        return {"min_size": small, "max_size": large, "aspect_ratio": listed, "flip": flip}
    # A case would drop a ratio of 1 or a repeated one, as Caffe does. In this format each makes a box.
    widths, heights = zip(*_boxes(small, large, ratios), strict=True)
    return {"width": list(widths), "height": list(heights)}


def _boxes(
    small: Sequence[float], large: Sequence[float], ratios: Sequence[float]
) -> Iterator[tuple[float, float]]:
    for position, size in enumerate(small):
        yield size, size
        if large:
            side = math.sqrt(size * large[position])
            yield side, side
        for ratio in ratios:
            yield size * math.sqrt(ratio), size / math.sqrt(ratio)


def _placement(layer: Layer, feature: Sequence[int], image: Sequence[int]) -> Entry:
    given = [layer.number(f"step_{side}", FROM_INPUTS) for side in _SIDES]
    offset, rounds_up = layer.number("offset", 0), layer.integer("step_mmdetection")
    cells = [pixels / count for pixels, count in zip(image, feature, strict=True)]
    if rounds_up:
        cells = list(map(math.ceil, cells))
    steps = [cell if step == FROM_INPUTS else step for step, cell in zip(given, cells, strict=True)]
    placement: Entry = {"step": steps} if rounds_up or given != [FROM_INPUTS] * 2 else {}
    if layer.integer("center_mmdetection"):
        offset_h, offset_w = (offset * (step - 1) / step for step in steps)
        return placement | {"offset_h": [offset_h], "offset_w": [offset_w]}
    return placement | {"offset": offset}

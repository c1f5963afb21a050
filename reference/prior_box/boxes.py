"""The boxes of one cell, in pixels."""

import math
from typing import NamedTuple

from ..accepted import Shape
from .spec import PriorBoxSpec

SAME_RATIO = 1e-6


class Box(NamedTuple):
    width: float
    height: float
    shift_x: float = 0
    """From the cell's centre; dense boxes only."""
    shift_y: float = 0


def listed_ratios(spec: PriorBoxSpec) -> list[float]:
    ratios = [1.0]
    for ratio in spec["aspect_ratio"]:
        if all(abs(ratio - listed) >= SAME_RATIO for listed in ratios):
            ratios += [ratio, 1 / ratio] if spec["flip"] else [ratio]
    return ratios[1:]


def size_unit(spec: PriorBoxSpec) -> int:
    """The pixels that a `min_size` or a `step` of 1 stands for."""
    return 1 if spec.get("scale_all_sizes", True) else int(spec["image"][0])


def _stretched(size: float, ratio: float, shift_x: float = 0, shift_y: float = 0) -> Box:
    return Box(size * math.sqrt(ratio), size / math.sqrt(ratio), shift_x, shift_y)


def _dense_ratios(spec: PriorBoxSpec) -> list[float]:
    return spec.get("fixed_ratio") or [1.0, *listed_ratios(spec)]


def _dense_boxes(spec: PriorBoxSpec) -> list[Box]:
    boxes = []
    for size, density in zip(spec["fixed_size"], spec["density"], strict=True):
        shifts = [(place + 0.5) * (size // density) - size // 2 for place in range(density)]
        boxes += [
            _stretched(size, ratio, x, y) for ratio in _dense_ratios(spec) for y in shifts for x in shifts
        ]
    return boxes


def cell_boxes(spec: PriorBoxSpec) -> list[Box]:
    if spec["width"]:
        return [Box(width, height) for width, height in zip(spec["width"], spec["height"], strict=True)]
    if spec.get("fixed_size"):
        return _dense_boxes(spec)
    ratios = listed_ratios(spec)
    sizes = [size * size_unit(spec) for size in spec["min_size"]]
    if not spec.get("scale_all_sizes", True):
        return [Box(size, size) for size in sizes] + [_stretched(sizes[0], ratio) for ratio in ratios]
    boxes = []
    for index, size in enumerate(sizes):
        large = [_stretched(math.sqrt(size * most), 1) for most in spec["max_size"][index : index + 1]]
        stretched = [_stretched(size, ratio) for ratio in ratios]
        boxes += [
            Box(size, size),
            *(large + stretched if spec["order"] == "max_first" else stretched + large),
        ]
    return boxes


def output_shape(spec: PriorBoxSpec) -> Shape:
    # Dense boxes are counted, not listed: a density may be far too large to list.
    if spec.get("fixed_size"):
        per_cell = len(_dense_ratios(spec)) * sum(density**2 for density in spec["density"])
    else:
        per_cell = len(cell_boxes(spec))
    return (1, 2, 4 * math.prod(spec["feature"]) * per_cell * len(spec["offset_h"]))

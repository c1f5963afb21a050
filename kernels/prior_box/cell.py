"""The boxes of one cell, as docs/ops/prior-box.md lists them."""

from itertools import product
from math import sqrt

from ..plans import Spec

Box = tuple[float, float, float, float]
"""xmin, ymin, xmax and ymax, in pixels from the cell's centre."""

SAME_RATIO = 1e-6


def boxes(spec: Spec) -> list[Box]:
    if spec["width"]:
        return [_box(*sides) for sides in zip(spec["width"], spec["height"], strict=True)]
    ratios = _ratios(spec)
    if spec.get("fixed_size"):
        return _dense(spec, spec.get("fixed_ratio") or [1, *ratios])
    if not spec.get("scale_all_sizes", True):
        sizes = [size * spec["image"][0] for size in spec["min_size"]]
        return [_box(size, size) for size in sizes] + [_stretched(sizes[0], ratio) for ratio in ratios]
    listed = []
    for position, size in enumerate(spec["min_size"]):
        large = [_stretched(sqrt(size * spec["max_size"][position]), 1)] if spec["max_size"] else []
        stretched = [_stretched(size, ratio) for ratio in ratios]
        listed += [
            _box(size, size),
            *(large + stretched if spec["order"] == "max_first" else stretched + large),
        ]
    return listed


def _box(width: float, height: float, x: float = 0, y: float = 0) -> Box:
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def _stretched(size: float, ratio: float, x: float = 0, y: float = 0) -> Box:
    return _box(size * sqrt(ratio), size / sqrt(ratio), x, y)


def _ratios(spec: Spec) -> list[float]:
    ratios: list[float] = []
    for ratio in spec["aspect_ratio"]:
        if all(abs(ratio - listed) >= SAME_RATIO for listed in (1, *ratios)):
            ratios += [ratio, 1 / ratio] if spec["flip"] else [ratio]
    return ratios


def _dense(spec: Spec, ratios: list[float]) -> list[Box]:
    listed = []
    for size, density in zip(spec["fixed_size"], spec["density"], strict=True):
        shift = size // density
        moves = [shift / 2 + place * shift - size // 2 for place in range(density)]
        listed += [_stretched(size, ratio, x, y) for ratio, y, x in product(ratios, moves, moves)]
    return listed

"""A prior-box case as the reference and the backends receive it."""

from typing import Literal, NotRequired

from ..spec import CaseSpec

Order = Literal["max_first", "ratios_first"]


class PriorBoxSpec(CaseSpec):
    feature: list[int]
    image: list[int]
    min_size: list[float]
    max_size: list[float]
    aspect_ratio: list[float]
    flip: bool
    width: list[float]
    height: list[float]
    order: Order
    step: list[float] | None
    offset_h: list[float]
    offset_w: list[float]
    normalized_bbox: bool
    clip: bool
    variance: list[float]
    fixed_size: NotRequired[list[int]]
    density: NotRequired[list[int]]
    fixed_ratio: NotRequired[list[float]]
    scale_all_sizes: NotRequired[bool]

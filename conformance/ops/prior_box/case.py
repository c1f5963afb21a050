"""The keys of a prior-box case. docs/ops/prior-box.md says what they mean."""

from typing import Annotated, Literal, cast

from pydantic import Field

from conformance.core.schema.case import Case
from conformance.core.schema.fields import AnyCase, Contradiction, Length, Many, Number, Positive
from conformance.core.tensors import FLOATS
from conformance.reference.prior_box import boxes
from conformance.reference.prior_box.spec import Order, PriorBoxSpec

HeightWidth = Annotated[list[Length], Field(min_length=2, max_length=2)]
# Bounded so that every product of them is a normal float32, and listing the boxes stays quick.
Size = Annotated[Positive, Field(ge=1e-9, le=1e9)]
Sizes = Annotated[Many[Size], Field(max_length=256)]
Counts = Annotated[Many[Length], Field(max_length=256)]
Offset = Annotated[Number, Field(ge=-1e9, le=1e9)]
Offsets = Annotated[Many[Offset], Field(min_length=1)]


class PriorBoxCase(Case):
    FEWEST_INPUTS = 0
    OWN_KEYS = (
        "feature", "image", "min_size", "max_size", "aspect_ratio", "flip", "width", "height",
        "order", "step", "offset_h", "offset_w", "normalized_bbox", "clip", "variance",
    )  # fmt: skip
    FURTHER_KEYS = ("fixed_size", "density", "fixed_ratio", "scale_all_sizes")

    op: Annotated[Literal["prior_box"], AnyCase]
    feature: HeightWidth
    image: HeightWidth
    min_size: Sizes = Field(default_factory=list)
    max_size: Sizes = Field(default_factory=list)
    aspect_ratio: Sizes = Field(default_factory=list)
    flip: bool = True
    width: Sizes = Field(default_factory=list)
    height: Sizes = Field(default_factory=list)
    order: Annotated[Order, AnyCase] = "max_first"
    step: Annotated[Many[Size], Field(min_length=1, max_length=2)] | None = None
    """A number or [h, w]; image / feature unless set."""
    offset: Offset | None = None
    """Stands for `offset_h` and `offset_w` alike."""
    offset_h: Offsets = Field(default_factory=lambda: [0.5])
    offset_w: Offsets = Field(default_factory=lambda: [0.5])
    normalized_bbox: bool = True
    clip: bool = False
    variance: Sizes = Field(default_factory=lambda: [0.1])
    fixed_size: Counts = Field(default_factory=list)
    """The sides of dense boxes, in whole pixels."""
    density: Counts = Field(default_factory=list)
    """For each `fixed_size`, the side of its grid of boxes."""
    fixed_ratio: Sizes = Field(default_factory=list)
    """The ratios of dense boxes, instead of `aspect_ratio`."""
    scale_all_sizes: bool = True
    """False: sizes and step are fractions of the image's height, and only the first size has ratios."""

    def check(self) -> None:
        if self.inputs:
            raise Contradiction("inputs", "prior_box takes none")
        if self.dtype not in FLOATS or self.result_dtype not in FLOATS:
            raise Contradiction("dtype", "prior_box needs a float type")
        if self.step and len(self.step) == 1:
            self.step = self.step * 2
        if self.offset is not None:
            if self.model_fields_set & {"offset_h", "offset_w"}:
                raise Contradiction("offset", "give offset, or offset_h and offset_w, not both")
            self.offset_h, self.offset_w, self.offset = [self.offset], [self.offset], None
        if len(self.offset_h) != len(self.offset_w):
            raise Contradiction("offset_w", "needs as many entries as offset_h")
        if len(self.variance) not in (1, 4):
            raise Contradiction("variance", "needs one value or four")
        self._check_boxes()

    def _check_boxes(self) -> None:
        if len(self.width) != len(self.height):
            raise Contradiction("height", "needs as many entries as width")
        if sum(map(bool, (self.min_size, self.width, self.fixed_size))) != 1:
            raise Contradiction(
                "min_size", "prior_box needs one of min_size, width and height, or fixed_size"
            )
        if self.max_size and len(self.max_size) != len(self.min_size):
            raise Contradiction("max_size", "needs one entry for each min_size")
        if len(self.density) != len(self.fixed_size):
            raise Contradiction("density", "needs one entry for each fixed_size")
        if self.fixed_size and not self.normalized_bbox:
            raise Contradiction("normalized_bbox", "boxes from fixed_size are always normalized")
        if not self.scale_all_sizes and not self.min_size:
            raise Contradiction("scale_all_sizes", "false needs min_size")

    def idle_keys(self) -> dict[str, str]:
        idle = {"layout": "on prior_box"}
        if self.width:
            idle |= dict.fromkeys(("aspect_ratio", "order"), "with width and height")
        if not self.fixed_size:
            idle["fixed_ratio"] = "without fixed_size"
        else:
            idle["order"] = "with fixed_size"
            if self.fixed_ratio:
                idle["aspect_ratio"] = "with fixed_ratio"
        if not self.scale_all_sizes:
            idle |= dict.fromkeys(("max_size", "order"), "with scale_all_sizes false")
        return idle

    def output_shape(self) -> tuple[int, ...]:
        return boxes.output_shape(cast(PriorBoxSpec, vars(self)))

    def features(self) -> tuple[str, str]:
        if not self.min_size:
            sizes = "explicit sizes" if self.width else "dense boxes"
        elif not self.scale_all_sizes:
            sizes = "relative sizes"
        elif self.max_size and boxes.listed_ratios(cast(PriorBoxSpec, vars(self))):
            sizes = self.order
        else:
            # Without both a large box and ratios there is nothing to order.
            sizes = "either order"
        units = "normalized" if self.normalized_bbox else "pixels"
        return sizes, f"{units}, clipped" if self.clip else units

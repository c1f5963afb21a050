"""The keys of a prior-box case. docs/ops/prior-box.md says what they mean."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from conformance.reference.accepted import Expectation, Precision
from conformance.schema.case import Case
from conformance.schema.fields import AnyCase, Contradiction, Length, Many, Number, Positive
from conformance.tensors import FLOATS, Array

HeightWidth = Annotated[list[Length], Field(min_length=2, max_length=2)]


class PriorBoxCase(Case):
    FEWEST_INPUTS = 0
    OWN_KEYS = (
        "feature", "image", "min_size", "max_size", "aspect_ratio", "flip", "width", "height",
        "order", "step", "offset_h", "offset_w", "normalized_bbox", "clip", "variance",
    )  # fmt: skip

    op: Annotated[Literal["prior_box"], AnyCase]
    feature: HeightWidth
    image: HeightWidth
    min_size: Many[Positive] = Field(default_factory=list)
    max_size: Many[Positive] = Field(default_factory=list)
    aspect_ratio: Many[Positive] = Field(default_factory=list)
    flip: bool = True
    width: Many[Positive] = Field(default_factory=list)
    height: Many[Positive] = Field(default_factory=list)
    order: Annotated[Literal["max_first", "ratios_first"], AnyCase] = "max_first"
    step: Annotated[Many[Positive], Field(min_length=1, max_length=2)] | None = None
    """A number or [h, w]; image / feature unless set."""
    offset: Number | None = None
    """Stands for `offset_h` and `offset_w` alike."""
    offset_h: Annotated[Many[Number], Field(min_length=1)] = Field(default_factory=lambda: [0.5])
    offset_w: Annotated[Many[Number], Field(min_length=1)] = Field(default_factory=lambda: [0.5])
    normalized_bbox: bool = True
    clip: bool = False
    variance: Many[Positive] = Field(default_factory=lambda: [0.1])

    def check(self) -> None:
        if self.inputs:
            raise Contradiction("inputs", "prior_box takes none")
        if self.result_dtype not in FLOATS:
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
        if len(self.width) != len(self.height):
            raise Contradiction("height", "needs as many entries as width")
        if bool(self.width) == bool(self.min_size):
            raise Contradiction("width", "prior_box needs either min_size, or width and height")
        if self.max_size and len(self.max_size) != len(self.min_size):
            raise Contradiction("max_size", "needs one entry for each min_size")

    def idle_keys(self) -> dict[str, str]:
        idle = {"layout": "on prior_box"}
        if self.width:
            idle |= dict.fromkeys(("aspect_ratio", "order"), "with width and height")
        return idle

    def output_shape(self) -> tuple[int, ...]:
        return (1, 2, 4)

    def expectation(self, inputs: Sequence[Array], precision: Precision) -> Expectation:
        from conformance.reference import prior_box

        return prior_box.expectation(self.to_dict(), inputs, precision)

    def features(self) -> tuple[str, str]:
        sizes = "explicit sizes" if self.width else self.order
        return sizes, ("normalized" if self.normalized_bbox else "pixels") + ", clipped" * self.clip

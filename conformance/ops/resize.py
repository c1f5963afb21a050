"""The keys of a resize case. docs/ops/resize.md says what they mean."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Field

from conformance.reference.accepted import Expectation, Precision
from conformance.schema.case import Case
from conformance.schema.fields import AnyCase, Contradiction, Integer, Length, Many, Number, Positive
from conformance.tensors import INTEGERS, Array

Mode = Literal[
    "nearest", "linear", "cubic", "area", "adaptive", "lanczos", "gaussian", "mitchell", "box", "hamming"
]
Coordinates = Literal[
    "half_pixel",
    "asymmetric",
    "align_corners",
    "pytorch_half_pixel",
    "half_pixel_symmetric",
    "tf_half_pixel_for_nn",
    "tf_crop_and_resize",
    "align_corners_half_pixel",
    "align_corners_half_pixel_for_nn",
]
Rounding = Literal["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]
Border = Literal["replicate", "exclude", "constant", "undefined"]


class ResizeCase(Case):
    FEWEST_INPUTS = 1
    OWN_KEYS = (
        "mode", "size", "scale", "axes", "coordinates", "roi", "rounding",
        "border", "border_value", "cubic_a", "lobes", "antialias", "aspect",
    )  # fmt: skip
    FURTHER_KEYS = (
        "extrapolation_value",
        "intermediate",
        "step_bits",
        "length_rounding",
        "scale_from",
        "alpha",
    )

    op: Annotated[Literal["resize"], AnyCase]
    mode: Annotated[Mode, AnyCase]
    size: Many[Length] | None = None
    scale: Many[Positive] | None = None
    axes: Many[Integer] = Field(default_factory=list)
    """Every axis after the first two, unless set."""
    coordinates: Annotated[Coordinates, AnyCase] = "half_pixel"
    roi: Many[Number] | None = None
    """All starts, then all ends."""
    rounding: Annotated[Rounding, AnyCase] = "round_prefer_floor"
    border: Annotated[Border, AnyCase] = "replicate"
    border_value: Number = 0
    cubic_a: Number = -0.75
    lobes: Annotated[Integer, Field(ge=1, le=16)] = 3
    antialias: bool = False
    aspect: Annotated[Literal["stretch", "not_larger", "not_smaller"], AnyCase] = "stretch"
    extrapolation_value: Number = 0
    intermediate: Annotated[Literal["clamped"], AnyCase] | None = None
    step_bits: Annotated[Integer, Field(ge=1, le=30)] | None = None
    length_rounding: Annotated[Literal["floor", "half_up", "half_even"], AnyCase] | None = None
    """How n * scale becomes a length: `floor` with `scale` and `half_up` with `aspect`, unless set."""
    scale_from: Annotated[Literal["lengths"], AnyCase] | None = None
    """Coordinates use output length / input length, not the scale that gave the length."""
    alpha: Annotated[Literal["premultiplied"], AnyCase] | None = None
    """The last channel is opacity, and weights the others."""
    sweep: Annotated[Integer, Field(ge=1, le=512)] | None = None
    """Runs every (input, output) length pair up to this on the last resized axis."""

    def check(self) -> None:
        if len(self.inputs) > 1:
            raise Contradiction("inputs", f"resize takes one input, not {len(self.inputs)}")
        self._check_axes()
        if (self.size is None) == (self.scale is None):
            raise Contradiction("scale" if self.scale else "op", "resize needs one of size and scale")
        key, given = ("size", self.size) if self.size is not None else ("scale", self.scale)
        if len(given or ()) != len(self.axes):
            raise Contradiction(key, f"needs one entry for each of the resized axes {self.axes}")
        if self.coordinates == "tf_crop_and_resize" and len(self.roi or ()) != 2 * len(self.axes):
            raise Contradiction("roi", "tf_crop_and_resize needs a start and an end for each resized axis")
        if self.dtype == "bool" and self.mode != "nearest":
            raise Contradiction("dtype", "bool can be resized with mode nearest only")
        if self.length_rounding == ("floor" if self.scale else "half_up"):
            self.length_rounding = None
        if 0 in self.output_shape():
            raise Contradiction(key, "gives an output of length 0")

    def _check_axes(self) -> None:
        rank = len(self.inputs[0].shape)
        if any(not -rank <= axis < rank for axis in self.axes):
            raise Contradiction("axes", f"the input has {rank} axes")
        self.axes = [axis % rank for axis in self.axes] or list(range(2, rank))
        if not self.axes:
            raise Contradiction("inputs", "the shape has no axis after the first two, so give axes")
        if len(set(self.axes)) < len(self.axes):
            raise Contradiction("axes", "names an axis twice")

    def idle_keys(self) -> dict[str, str]:
        mode, idle = f"with mode {self.mode}", {}
        if self.mode != "nearest":
            idle["rounding"] = mode
        if self.mode != "cubic":
            idle["cubic_a"] = mode
        if self.mode != "lanczos":
            idle["lobes"] = mode
        if self.mode in ("nearest", "area", "adaptive"):
            idle |= dict.fromkeys(("border", "border_value", "antialias", "intermediate"), mode)
        if self.border != "constant":
            idle["border_value"] = "unless border is constant"
        if self.coordinates != "tf_crop_and_resize":
            idle |= dict.fromkeys(("roi", "extrapolation_value"), "unless coordinates is tf_crop_and_resize")
        if self.scale:
            idle["aspect"] = "with scale"
        elif self.aspect == "stretch":
            idle |= dict.fromkeys(("length_rounding", "scale_from"), "without scale or aspect")
        if self.result_dtype not in INTEGERS:
            idle["intermediate"] = f"with {self.result_dtype}"
        return idle

    def output_shape(self) -> tuple[int, ...]:
        shape = list(self.inputs[0].shape)
        for position, axis in enumerate(self.axes):
            shape[axis] = self.size[position] if self.size else math.floor(shape[axis] * self.scale[position])
        return tuple(shape)

    def steps(self) -> Iterator[Self]:
        if self.sweep is None:
            yield self
            return
        shape, size = list(self.inputs[0].shape), list(self.size or ())
        for shape[self.axes[-1]], size[-1] in product(range(1, self.sweep + 1), repeat=2):
            tensor = self.inputs[0].model_copy(update={"shape": list(shape)})
            yield self.model_copy(update={"inputs": [tensor], "size": list(size), "sweep": None})

    def expectation(self, inputs: Sequence[Array], precision: Precision) -> Expectation:
        from conformance.reference import resize

        return resize.expectation(self.to_dict(), inputs, precision)

    def features(self) -> tuple[str, str]:
        detail = self.rounding if self.mode == "nearest" else self.border
        return self.mode + " antialiased" * self.antialias, f"{self.coordinates}, {detail}"

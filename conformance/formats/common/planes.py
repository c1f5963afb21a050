"""A resize case as a stack of planes, and the conventions that state it.

Resizing neighbouring axes of any tensor is resizing the middle of (outer, *lengths, inner), which is the
same memory. So one channels-last call takes either layout and any rank, and no element is moved for it.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from conformance.api import Unsupported
from conformance.core.tensors import layout_axes
from conformance.reference.resize.spec import ResizeSpec
from conformance.reference.spec import Quant

T = TypeVar("T")

KEYS = (
    "mode", "size", "scale", "axes", "coordinates", "roi", "rounding", "border", "border_value",
    "cubic_a", "lobes", "antialias", "aspect", "length_rounding", "scale_from",
)  # fmt: skip
"""The resize keys that `Planes` takes into account."""


@dataclass(frozen=True)
class Convention:
    """What a framework's call computes, in the keys of a case. None fits any case."""

    mode: str
    coordinates: str = "half_pixel"
    rounding: str | None = None
    border: str | None = None
    cubic_a: float | None = None
    lobes: int | None = None


class Planes:
    """A resize case, seen as a call on (outer, *lengths, inner) sees it."""

    def __init__(self, spec: ResizeSpec, dimensions: int) -> None:
        """Axes of length 1 go in front of the resized ones, up to the `dimensions` that the call takes."""
        self.spec = spec
        shape = spec["inputs"][0]["shape"]
        stored = layout_axes(len(shape), spec["layout"])
        places = sorted(map(stored.index, spec["axes"]))
        if len(places) > dimensions:
            raise Unsupported(f"resizes at most {dimensions} axes")
        if places[-1] - places[0] >= len(places):
            raise Unsupported("resizes neighbouring axes only")
        self._order = [spec["axes"].index(stored[place]) for place in places]
        self._added = dimensions - len(places)
        self.lead = tuple(shape[axis] for axis in stored[: places[0]])
        self.trail = tuple(shape[axis] for axis in stored[places[-1] + 1 :])
        self.lengths = self.arranged([shape[axis] for axis in spec["axes"]], 1)
        self.shape = (math.prod(self.lead), *self.lengths, math.prod(self.trail))
        self.source: str = spec["inputs"][0].get("dtype", spec["dtype"])
        self.result: str = spec.get("output_dtype") or spec["dtype"]
        if spec["scale"]:
            scales = self.arranged([Fraction(str(scale)) for scale in spec["scale"]], Fraction(1))
            self.reach = tuple(n * scale for n, scale in zip(self.lengths, scales, strict=True))
        else:
            assert spec["size"] is not None
            self.reach = tuple(map(Fraction, self.arranged(spec["size"], 1)))
        """The output lengths before rounding, and before `aspect`."""

    def arranged(self, per_axis: list[T], neutral: T) -> tuple[T, ...]:
        """Puts one value for each of the case's `axes` in the call's order. Added axes get `neutral`."""
        return (neutral,) * self._added + tuple(per_axis[index] for index in self._order)

    @property
    def whole(self) -> bool:
        """Whether the output lengths are whole numbers, so that `size` alone states the case."""
        return self.spec["aspect"] == "stretch" and all(length.denominator == 1 for length in self.reach)

    @property
    def floored(self) -> bool:
        """Whether the output lengths are the exact ones rounded down, which `size` holds."""
        return self.whole or (self.spec["aspect"] == "stretch" and "length_rounding" not in self.spec)

    @property
    def size(self) -> tuple[int, ...]:
        return tuple(map(math.floor, self.reach))

    @property
    def shrinks(self) -> bool:
        """Whether any axis gets shorter. Only then does `antialias` matter."""
        return any(m < n for n, m in zip(self.lengths, self.reach, strict=True))

    def require_size(self) -> tuple[int, ...]:
        if not self.whole:
            raise Unsupported("takes output lengths: no aspect policy, and no scale that leaves a fraction")
        return self.size

    def quant(self) -> Quant | None:
        """The input's quantization. Declines a case whose output has another."""
        quant = self.spec["inputs"][0].get("quant")
        if quant and (self.source != self.result or quant != self.spec["output_quant"]):
            raise Unsupported("resize keeps the input's type and quantization")
        return quant

    def means(self, call: Convention) -> bool:
        """Whether a call with this convention computes the case."""
        spec = self.spec
        if call.mode != spec["mode"] or call.cubic_a not in (None, spec["cubic_a"]):
            return False
        if call.lobes not in (None, spec["lobes"]) or call.border not in (None, *self._borders()):
            return False
        rule, rounding = self._rule(), spec["rounding"]
        if (rule, rounding) == ("tf_half_pixel_for_nn", "floor"):  # floor(c + 0.5) either way
            rule, rounding = "half_pixel", "round_prefer_ceil"
        return call.coordinates == rule and call.rounding in (None, rounding)

    def _rule(self) -> str:
        """The case's coordinate rule, or half_pixel where that gives the same coordinates."""
        rule = self.spec["coordinates"]
        if rule == "half_pixel_symmetric" and (self.whole or "scale_from" in self.spec):
            return "half_pixel"
        if rule == "pytorch_half_pixel" and self.floored and 1 not in self.size[self._added :]:
            return "half_pixel"
        return rule

    def _borders(self) -> tuple[str, ...]:
        """The border rules that give the case's output."""
        spec = self.spec
        two_taps = spec["mode"] in ("linear", "hamming", "box") and not (spec["antialias"] and self.shrinks)
        if spec["border"] == "undefined" or (two_taps and spec["border"] != "constant"):
            return ("replicate", "exclude")
        return (spec["border"],)

    def declined(self) -> Unsupported:
        """The refusal of a case that no convention of the framework computes."""
        spec, mode = self.spec, self.spec["mode"]
        stated = [f"coordinates {spec['coordinates']}"]
        if mode == "nearest":
            stated.append(f"rounding {spec['rounding']}")
        elif mode == "cubic":
            stated.append(f"cubic_a {spec['cubic_a']}")
        elif mode == "lanczos":
            stated.append(f"lobes {spec['lobes']}")
        if mode not in ("nearest", "adaptive"):
            stated.append(f"border {spec['border']}")
        name = f"antialiased {mode}" if spec["antialias"] else mode
        return Unsupported(f"has no {name} with {', '.join(stated)}")

    def stacked(self, array: str = "x0") -> str:
        """Source for the input as (outer, *lengths, inner)."""
        return array if self._is_stack() else f"{array}.reshape{self.shape}"

    def restoring(self) -> str:
        """A line of source that gives the stack `y` the case's other axes back, where it needs one."""
        if self._is_stack():
            return ""
        lengths = f"*y.shape[{1 + self._added}:-1]"
        return f"\ny = y.reshape({', '.join([*map(str, self.lead), lengths, *map(str, self.trail)])})"

    def _is_stack(self) -> bool:
        return len(self.lead) == len(self.trail) == 1 and not self._added

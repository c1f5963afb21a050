"""The axes of a Resize, from what the file settles and from the tensors that hold the rest."""

from collections.abc import Mapping
from functools import cached_property, reduce

import numpy as np

from conformance.core.tensors import Array
from conformance.formats.nodes import Entry
from conformance.formats.onnx.reading.graph import attributes
from conformance.formats.onnx.resize import BEFORE_OPSET_11, keys_of
from conformance.tools.fix.building import Builder
from conformance.tools.fix.resize.taps import Axis, Sampling
from conformance.tools.fix.sites import Site
from conformance.tools.fix.terms import Term


def sampling_of(site: Site) -> Sampling:
    keys: Entry = dict(BEFORE_OPSET_11 if site.opset < 11 else {})
    keys |= keys_of(attributes(site.node)) | {"mode": site.entry["mode"]}
    return Sampling(**keys)


def parameter_names(site: Site) -> dict[str, str]:
    """The node's inputs for `roi`, `scale` and `size`, which are a case's keys."""
    keys = ("scale",) if site.opset < 11 else ("roi", "scale", "size")
    return {key: name for key, name in zip(keys, site.node.input[1:], strict=False) if name}


def parameter_values(site: Site, entry: Entry) -> dict[str, Array]:
    """Their values in a run in which the node computes `entry`. One that has no effect is empty."""
    listed, shape = site.listed_axes, entry["inputs"][0]["shape"]
    resized = entry["axes"]

    def spread(own: list[float], others: list[float]) -> list[float]:
        by_axis = dict(zip(resized, own, strict=False))
        return [by_axis.get(axis, others[axis]) for axis in listed] if own else []

    roi = entry.get("roi", [])
    starts, ends = roi[: len(resized)], roi[len(resized) :]
    return {
        "size": np.array(spread(entry.get("size", []), shape), np.int64),
        "scale": np.array(spread(entry.get("scale", []), [1] * len(shape)), np.float64),
        "roi": np.array(spread(starts, [0] * len(shape)) + spread(ends, [1] * len(shape)), np.float64),
    }


class Geometry:
    def __init__(self, site: Site, builder: Builder, assumed: Mapping[int, int] | None = None) -> None:
        """`assumed` gives open input lengths a value, by axis."""
        self.site, self.builder, self.sampling = site, builder, sampling_of(site)
        self.real = "float64" if site.dtype() == "float64" else "float32"
        self._zero = Term(builder, self.real, np.zeros(()))
        self._listed = site.listed_axes
        own = site.lengths[site.operands[0]]
        self._lengths = [(assumed or {}).get(axis) or length for axis, length in enumerate(own)]
        self._values = parameter_values(site, site.entry)

    def axes(self) -> list[Axis]:
        lengths = {axis: self._length(axis) for axis in self.site.entry["axes"]}
        if "scale" in self.site.entry:
            return [self._scaled(axis, n, self._parameter("scale", axis)) for axis, n in lengths.items()]
        if self.sampling.aspect == "stretch":
            return [self._sized(axis, n) for axis, n in lengths.items()]
        pick = Term.at_most if self.sampling.aspect == "not_larger" else Term.at_least
        scale = reduce(pick, [self._parameter("size", axis) / n for axis, n in lengths.items()])
        return [Axis(axis, n, (n * scale + 0.5).floor(), n.of(1), scale) for axis, n in lengths.items()]

    def _scaled(self, axis: int, n: Term, scale: Term) -> Axis:
        if n.known is not None and scale.known is not None:
            # Runtimes take this product in float32, which can round it up to a whole number.
            m = n.of(np.floor(n.known.astype(np.float32) * scale.known.astype(np.float32)))
        else:
            m = (n * scale).floor()
        return Axis(axis, n, m, n.of(1), scale, self._roi(axis))

    def _sized(self, axis: int, n: Term) -> Axis:
        inferred = self.site.lengths[self.site.node.output[0]][axis]
        m = n.of(inferred) if inferred else self._parameter("size", axis)
        return Axis(axis, n, m, n, m, self._roi(axis))

    def _roi(self, axis: int) -> tuple[Term, Term] | None:
        if self.sampling.coordinates != "tf_crop_and_resize":
            return None
        return self._parameter("roi", axis), self._parameter("roi", axis, len(self._listed))

    def _length(self, axis: int) -> Term:
        length = self._lengths[axis]
        return self._zero.of(length) if length else self._element(self._shape, axis)

    @cached_property
    def _shape(self) -> str:
        return self.builder.node("Shape", self.site.operands[0])

    def _parameter(self, key: str, axis: int, offset: int = 0) -> Term:
        name, position = parameter_names(self.site).get(key), offset + self._listed.index(axis)
        if name is None or name in self.site.constants:
            return self._zero.of(self._values[key][position])
        return self._element(name, position)

    def _element(self, vector: str, position: int) -> Term:
        element = self.builder.node("Gather", vector, self.builder.constant(position, "int64"))
        return self._zero.of(self.builder.cast(element, self.real))

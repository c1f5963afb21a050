"""A Resize as another Resize that computes the same: other attributes, other inputs or another type."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

import numpy as np

from conformance.core.tensors import Array
from conformance.formats.onnx.resize import COORDINATES, VERSIONS, attributes_of
from conformance.tools.fix.building import Builder, Recipe, Rewrite, rewrites
from conformance.tools.fix.resize.geometry import Geometry, sampling_of
from conformance.tools.fix.resize.plain import in_floats
from conformance.tools.fix.resize.taps import Axis, Sampling, taps
from conformance.tools.fix.sites import Site

_ROUNDINGS = ("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")
_MOST_TRIED = 6
# With a constant scale, two conventions that differ at all do so within this many outputs.
_COMPARED_OUTPUTS = 24


def restated_rewrites(site: Site) -> Iterator[Rewrite]:
    recipes: dict[str, Recipe] = {}
    for sampling, key in _equivalents(site):
        stated = ", ".join(f"{name}={value}" for name, value in _attributes(sampling).items())
        recipes[f"Resize({stated}), by {key}s for every axis"] = partial(_resize, site, sampling, key)
        if len(recipes) == _MOST_TRIED:
            break
    if site.dtype() not in ("float32", "float64") and site.entry["mode"] != "nearest":
        recipes["the same node in float32, between casts"] = partial(_widened, site)
    return rewrites(site, recipes)


def _widened(site: Site, builder: Builder) -> str:
    return in_floats(site, builder, "float32", lambda x: builder.like(site.node, x, *site.node.input[1:]))


def _equivalents(site: Site) -> Iterator[tuple[Sampling, str]]:
    """Each sampling, by `size` or by `scale`, that reads the same elements with the same weights."""
    own, versions = sampling_of(site), [Geometry(site, Builder(site), each).axes() for each in _lengths(site)]
    axes = [axis for version in versions for axis in version]
    if site.opset < 11 or not axes or any(axis.roi or axis.m.known is None for axis in axes):
        return
    is_fixed = None not in site.lengths[site.operands[0]]
    keys = ["size"] if is_fixed else []
    if "scale" in site.entry or all(_scale(axis) == _scale(axis).astype(np.float32) for axis in axes):
        keys.append("scale")
    right = [_response(axis, own) for axis in axes]
    for sampling, key in product(_samplings(own, site.opset), keys):
        stated = [axis._replace(span=axis.n, outputs=axis.m) if key == "size" else axis for axis in axes]
        responses = (_response(axis, sampling) for axis in stated)
        if all(map(partial(np.allclose, rtol=0, atol=1e-9), responses, right)):
            yield sampling, key


def _lengths(site: Site) -> list[Mapping[int, int]]:
    """Input lengths at which to compare. Open ones need a constant scale, or no few would stand for all."""
    lengths, resized = site.lengths[site.operands[0]], site.entry["axes"]
    if all(lengths[axis] for axis in resized):
        return [{}]
    scales = dict(zip(resized, site.entry.get("scale", ()), strict=False))
    return [
        {axis: math.ceil(outputs / scale) + extra for axis, scale in scales.items() if not lengths[axis]}
        for outputs, extra in product(range(1, _COMPARED_OUTPUTS + 1), (0, 1))
        if scales
    ]


def _samplings(own: Sampling, opset: int) -> Iterator[Sampling]:
    """The plainest first, since runtimes get those right most often."""
    version = max(first for first in VERSIONS if first <= opset)
    rules = [
        rule for rule, versions in COORDINATES.items() if version in versions and rule != "tf_crop_and_resize"
    ]
    roundings = _ROUNDINGS if own.mode == "nearest" else _ROUNDINGS[:1]
    flags = product(dict.fromkeys([False, own.antialias]), dict.fromkeys(["replicate", own.border]))
    for (antialias, border), rule, rounding in product(flags, rules, roundings):
        yield Sampling(own.mode, rule, rounding, own.cubic_a, antialias, border)


def _scale(axis: Axis) -> Array:
    return np.asarray((axis.outputs / axis.span).known)


def _response(axis: Axis, sampling: Sampling) -> Array:
    """What the axis makes of noise, which only the same taps and weights make the same of."""
    indices, weights = taps(axis, sampling)
    noise = np.random.default_rng(0).random(int(np.asarray(axis.n.known)))
    read = noise[np.asarray(indices.known, np.int64)]
    return np.asarray((read * np.asarray(weights.known)).sum(axis=1) if weights else read)


def _attributes(sampling: Sampling) -> dict[str, object]:
    keys: dict[str, object] = {"mode": sampling.mode, "coordinates": sampling.coordinates}
    if sampling.mode == "nearest":
        keys["rounding"] = sampling.rounding
    if sampling.mode == "cubic":
        keys["cubic_a"] = float(sampling.cubic_a)
    flags = {"antialias": sampling.antialias, "border": sampling.border}
    return attributes_of(keys | {key: value for key, value in flags.items() if value in (True, "exclude")})


def _resize(site: Site, sampling: Sampling, key: str, builder: Builder) -> str:
    [image], axes = site.operands, Geometry(site, Builder(site), _lengths(site)[0]).axes()
    # Before opset 13, the inputs that have no effect cannot be left out.
    absent = builder.constant([], "float32") if site.opset < 13 else ""
    lengths = site.lengths[image]
    if key == "scale":
        scales = {axis.place: _scale(axis) for axis in axes}
        target = [builder.constant([scales.get(axis, 1) for axis in range(len(lengths))], "float32")]
    else:
        sizes = {axis.place: axis.m.known for axis in axes}
        target = [absent, builder.constant([sizes.get(*pair) for pair in enumerate(lengths)], "int64")]
    return builder.node("Resize", image, absent, *target, **_attributes(sampling))

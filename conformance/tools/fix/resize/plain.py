"""A Resize as gathers or as matrix products, one axis at a time."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from conformance.api import Unsupported
from conformance.core.tensors import INTEGERS, Array
from conformance.tools.fix.building import Builder, Recipe, Rewrite, rewrites
from conformance.tools.fix.resize.geometry import Geometry, sampling_of
from conformance.tools.fix.resize.taps import Axis, Taps, coordinates, outside, taps
from conformance.tools.fix.sites import Site
from conformance.tools.fix.terms import Term

_MOST_SEPARATE_TAPS = 8
_LARGEST_MATRIX = 2**22

_Pass = Callable[[Builder, str, int, Axis, Taps], str]
"""Resizes one axis of a tensor, whose rank is its third argument."""


def plain_rewrites(site: Site) -> Iterator[Rewrite]:
    passes: dict[str, _Pass] = {"a gather for each axis": _picked}
    if sampling_of(site).mode != "nearest":
        passes = {
            "a matrix product for each axis": _multiplied,
            "a matrix product for each axis, between transposes": _multiplied_last,
            "a gather and a weighted sum for each axis": _gathered,
            "a weighted gather for each tap": _gathered_apart,
        }
    recipes: dict[str, Recipe] = {name: partial(_resized, site, each) for name, each in passes.items()}
    return rewrites(site, recipes)


def in_floats(site: Site, builder: Builder, real: str, compute: Callable[[str], str]) -> str:
    """Applies `compute` to the site's input in the type `real`. Integers are then rounded and saturated."""
    dtype, [image] = site.dtype(), site.operands
    if dtype == real:
        return compute(image)
    result = Term(builder, real, compute(builder.cast(image, real)))
    if dtype in INTEGERS:
        limits = np.iinfo(dtype)
        highest = np.float32(limits.max)
        # The largest int32 is no float32, and the nearest one would overflow.
        highest = highest if int(highest) <= limits.max else np.nextafter(highest, np.float32(0))
        result = (result + 0.5).floor().at_least(limits.min).at_most(float(highest))
    return result.tensor(dtype)


def _resized(site: Site, one_pass: _Pass, builder: Builder) -> str:
    geometry, rank = Geometry(site, builder), len(site.entry["inputs"][0]["shape"])
    axes, sampling = geometry.axes(), geometry.sampling
    scanned = site.entry.get("scale") or np.divide(
        site.entry["size"], [site.entry["inputs"][0]["shape"][axis.place] for axis in axes]
    )
    # Shrinking first leaves less for the later passes.
    ordered = [axes[position] for position in np.argsort(scanned, kind="stable")]

    def compute(tensor: str, dtype: str = geometry.real) -> str:
        for axis in ordered:
            if not _is_a_copy(own := taps(axis, sampling), axis):
                tensor = one_pass(builder, tensor, rank, axis, own)
        for axis in (axis for axis in axes if axis.roi):
            mask = outside(axis, coordinates(axis, sampling.coordinates))
            condition = mask.reshaped([-1, *_ones_after(axis, rank)]).tensor("bool")
            tensor = builder.node(
                "Where", condition, builder.constant(sampling.extrapolation_value, dtype), tensor
            )
        return tensor

    if sampling.mode == "nearest":
        return compute(site.operands[0], site.dtype())
    return in_floats(site, builder, geometry.real, compute)


def _is_a_copy(own: Taps, axis: Axis) -> bool:
    indices, weights = own.indices.known, own.weights.known if own.weights else np.ones(1)
    if indices is None or weights is None or len(indices) != axis.n.known:
        return False
    reads_itself = indices.reshape(len(indices), -1) == np.arange(len(indices))[:, None]
    return bool(np.all(reads_itself | (weights == 0)))


def _ones_after(axis: Axis, rank: int) -> list[int]:
    return [1] * (rank - 1 - axis.place)


def _picked(builder: Builder, tensor: str, rank: int, axis: Axis, own: Taps) -> str:
    return builder.node("Gather", tensor, own.indices.tensor("int64"), axis=axis.place)


def _gathered(builder: Builder, tensor: str, rank: int, axis: Axis, own: Taps) -> str:
    """The one form in which the lengths, and with them the number of taps, may be open."""
    assert own.weights is not None
    weights = own.weights.reshaped([0, 0, *_ones_after(axis, rank)]).tensor()
    products = builder.node("Mul", _picked(builder, tensor, rank, axis, own), weights)
    return builder.sum(products, axis.place + 1, keepdims=0)


def _gathered_apart(builder: Builder, tensor: str, rank: int, axis: Axis, own: Taps) -> str:
    indices, weights = _known(own)
    if indices.shape[1] > _MOST_SEPARATE_TAPS:
        raise Unsupported("it has too many taps")
    total = ""
    for tap_indices, tap_weights in zip(indices.T, weights.T, strict=True):
        picked = builder.node("Gather", tensor, builder.constant(tap_indices, "int64"), axis=axis.place)
        column = axis.n.of(tap_weights).reshaped([-1, *_ones_after(axis, rank)]).tensor()
        product = builder.node("Mul", picked, column)
        total = builder.node("Add", total, product) if total else product
    return total


def _multiplied(builder: Builder, tensor: str, rank: int, axis: Axis, own: Taps) -> str:
    if axis.place != rank - 2:
        return _multiplied_last(builder, tensor, rank, axis, own)
    return builder.node("MatMul", axis.n.of(_matrix(axis, own)).tensor(), tensor)


def _multiplied_last(builder: Builder, tensor: str, rank: int, axis: Axis, own: Taps) -> str:
    matrix = axis.n.of(_matrix(axis, own).T).tensor()
    if axis.place == rank - 1:
        return builder.node("MatMul", tensor, matrix)
    swap = list(range(rank))
    swap[axis.place], swap[-1] = swap[-1], swap[axis.place]
    product = builder.node("MatMul", builder.node("Transpose", tensor, perm=swap), matrix)
    return builder.node("Transpose", product, perm=swap)


def _matrix(axis: Axis, own: Taps) -> Array:
    """A row for each output, and a column for each input element."""
    indices, weights = _known(own)
    assert axis.n.known is not None
    if len(indices) * axis.n.known > _LARGEST_MATRIX:
        raise Unsupported("the matrix would be too large")
    matrix = np.zeros((len(indices), int(axis.n.known)))
    np.add.at(matrix, (np.arange(len(indices))[:, None], indices), weights)
    return matrix


def _known(own: Taps) -> tuple[Array, Array]:
    if own.indices.known is None or own.weights is None or own.weights.known is None:
        raise Unsupported("a length is open")
    return own.indices.known.astype(np.int64), own.weights.known

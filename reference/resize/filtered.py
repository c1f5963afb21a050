"""Every mode but nearest."""

import math
from collections.abc import Iterator, Mapping
from itertools import permutations, product

import numpy as np

from ..accepted import Accepted, Array, Deferred, Range, Spec
from ..formats import comparable
from .bands import Bands, axis_bands
from .conversion import Conversion
from .coordinates import Axis
from .masks import within_axes
from .non_finite import NonFinite
from .passes import Plan, resample
from .taps import Sampling


def filtered(spec: Spec, source: Array, axes: Mapping[int, Axis], conversion: Conversion) -> Accepted:
    keys = (spec[key] for key in ("mode", "cubic_a", "lobes", "antialias", "border"))
    sampling = Sampling._make((*keys, conversion.unit, conversion.precision.weight_bits))
    bands = {number: axis_bands(axis, sampling) for number, axis in axes.items()}
    if sampling.border == "constant":
        source = _padded(source, axes, spec["border_value"])
    for number, band in bands.items():
        source = source if band.used is None else source.take(band.used, number)
    source = comparable(source)
    counts = [band.count for band in bands.values()]
    accumulated = math.prod(counts) if sampling.mode in ("area", "adaptive") else sum(counts)
    non_finite = NonFinite.find(source, bands, conversion, accumulated)
    finite = non_finite.removed if non_finite else source
    clamped = "intermediate" in spec
    orders = _orders(axes, clamped)

    def plans(chosen: Mapping[int, Bands]) -> list[Plan]:
        return [
            Plan({axis: chosen[axis] for axis in order}, conversion, accumulated, clamped) for order in orders
        ]

    def far_sides() -> Iterator[Range]:
        choices = [(None, *band.taps.other_edges) for band in bands.values()]
        for edges in list(product(*choices))[1:]:
            chosen = {
                number: axis_bands(axes[number], sampling, edge)
                for number, edge in zip(axes, edges, strict=True)
            }
            yield from (resample(finite, plan).range for plan in plans(chosen))

    results = [resample(finite, plan) for plan in plans(bands)]
    main = results[0]
    unbiased: Array | bool = False
    if main.quiet is not None and conversion.precision.output_rounding == "nearest":
        unbiased = main.quiet | _weights_keep_mean(sampling, conversion)
        for other in results[1:]:
            unbiased &= np.abs(other.exact - main.exact) < 2.0**-10
    partly_judged = {number: band.taps.judged for number, band in bands.items() if not band.all_judged}
    accepted = Accepted(
        main.exact,
        conversion.dtype,
        tuple(result.range for result in results),
        Deferred(far_sides) if any(band.taps.other_edges for band in bands.values()) else (),
        judged=within_axes(partly_judged, source.ndim) if partly_judged else None,
        unbiased=unbiased,
        halves_bias=sum(band.halves_bias for band in bands.values())
        if conversion.integral and len(bands) > 1
        else 0,
    )
    return non_finite.restore(accepted) if non_finite else accepted


def _padded(source: Array, axes: Mapping[int, Axis], value: float) -> Array:
    shape = [length + 2 * (axis in axes) for axis, length in enumerate(source.shape)]
    padded = np.full(shape, value, source.dtype)
    padded[tuple(slice(1, -1) if axis in axes else slice(None) for axis in range(source.ndim))] = source
    return padded


def _orders(axes: Mapping[int, Axis], clamped: bool) -> list[tuple[int, ...]]:
    """The orders of the passes that can differ, the defining one first."""
    last_first = tuple(reversed(list(axes)))
    if clamped:
        return list(permutations(last_first))
    # The last axis is the slowest to filter, so it goes where the array is smallest.
    grows = math.prod(axes[axis].output_length / axes[axis].length for axis in last_first[1:]) > 1
    return [last_first if grows else tuple(axes)]


def _weights_keep_mean(sampling: Sampling, conversion: Conversion) -> bool:
    """Two linear weights of 8 bits or more round to a sum of 1, so they leave 8-bit outputs unbiased."""
    two_taps = sampling.mode == "linear" and not sampling.antialias
    narrow = conversion.dtype.itemsize == 1 and not conversion.rescales and not conversion.tap_unit
    return two_taps and narrow and (sampling.weight_bits or 0) >= 8

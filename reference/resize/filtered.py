"""Every mode but nearest."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations, product

import numpy as np

from ..accepted import Accepted, Array, Deferred, Range, Spec
from ..formats import FORMATS, HALF_TYPES, comparable, is_varied
from .bands import Bands, axis_bands
from .conversion import Conversion
from .coordinates import Axis
from .long_sums import LONG_WINDOW, largest_running_sum
from .masks import within_axes
from .non_finite import NonFinite
from .passes import Plan, resample
from .taps import Sampling
from .variants import half_variants, integer_variants

# A longer running sum in a half type loses its small terms, which lowers the mean.
LONGEST_UNBIASED_HALF_SUM = 8


def filtered(spec: Spec, source: Array, axes: Mapping[int, Axis], conversion: Conversion) -> Accepted:
    keys = (spec[key] for key in ("mode", "cubic_a", "lobes", "antialias", "border"))
    arithmetic = conversion.unit, conversion.precision.weight_bits, conversion.declares_half
    sampling = Sampling._make((*keys, *arithmetic))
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
    running_sum = largest_running_sum(finite, bands) if accumulated > LONG_WINDOW else None

    def plans(chosen: Mapping[int, Bands]) -> list[Plan]:
        in_order = ({axis: chosen[axis] for axis in order} for order in orders)
        return [Plan(passes, conversion, accumulated, clamped, running_sum) for passes in in_order]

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
    variants: Iterable[Array] = ()
    if main.quiet is not None:
        # Two linear weights round to a sum of 1, so even coarse ones keep the mean.
        keeps_mean = sampling.weight_bits and all(band.blends_two for band in bands.values())
        unbiased = main.quiet | bool(
            keeps_mean and not conversion.half_unit and conversion.dtype.itemsize <= 2
        )
        for other in results[1:]:
            unbiased &= np.abs(other.exact - main.exact) < 2.0**-10
        variants = Deferred(lambda: integer_variants(finite, bands, conversion))
    elif _is_plain_half(conversion, counts) and is_varied(finite):
        unbiased = True
        variants = Deferred(lambda: half_variants(main.exact, bands, FORMATS[conversion.name]))
    partly_judged = {number: band.taps.judged for number, band in bands.items() if not band.all_judged}
    accepted = Accepted(
        main.exact,
        conversion.dtype,
        tuple(result.range for result in results),
        Deferred(far_sides) if any(band.taps.other_edges for band in bands.values()) else (),
        judged=within_axes(partly_judged, source.ndim) if partly_judged else None,
        unbiased=unbiased,
        variants=variants,
        cancelled=max(-float(finite.min()), float(finite.max())) * conversion.factor,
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


def _is_plain_half(conversion: Conversion, counts: list[int]) -> bool:
    """Whether the output is of a half type, and nothing that was declared gives it a mean error."""
    precision = conversion.precision
    if conversion.name not in HALF_TYPES or conversion.rescales:
        return False
    if precision.weight_bits or precision.output_rounding != "nearest":
        return False
    if conversion.declares_half:
        return precision.intermediate == conversion.name and max(counts) <= LONGEST_UNBIASED_HALF_SUM
    return True

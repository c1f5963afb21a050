"""Eltwise, as docs/ops/eltwise.md defines it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..accepted import FULL_PRECISION, Accepted, Array, Expectation, Precision, Spec
from ..formats import FLOAT32, FORMATS
from . import floats, integers, quantized, ranges, shapes


def _activated(accepted: Accepted, spec: Spec) -> Accepted:
    bounds = ranges.activation_bounds(spec)
    if not bounds:
        return accepted
    if spec["dtype"] in FORMATS:
        return ranges.clamped(accepted, *FORMATS[spec["dtype"]].round(np.array(bounds, np.float64)).tolist())
    limits = np.iinfo(accepted.dtype)
    return ranges.clamped(accepted, *(int(min(max(bound, limits.min), limits.max)) for bound in bounds))


def _converted(accepted: Accepted, spec: Spec, precision: Precision) -> Accepted:
    name = spec["output_dtype"]
    if accepted.dtype.kind in "iub":
        target = FORMATS.get(name)
        dtype = target.dtype if target else np.dtype(name)

        def convert(values: Array) -> Array:
            return target.round(values) if target else integers.converted(values, dtype, spec["overflow"])

        exact = convert(accepted.exact)
        return ranges.mapped(
            accepted, exact.astype(np.float64) if target else exact, dtype, ranges.on_ends(convert)
        )
    accepted = replace(accepted, exact=FORMATS[spec["dtype"]].round(accepted.exact).astype(np.float64))
    if name in FORMATS:
        return ranges.to_float(accepted, FORMATS[name])
    return ranges.to_integer(accepted, np.dtype(name), spec["overflow"], precision.output_rounding)


def _accepted(spec: Spec, inputs: Sequence[Array], precision: Precision) -> Accepted:
    if "quant" in spec["inputs"][0]:
        return quantized.evaluate(spec, inputs, precision)
    if spec["dtype"] in FORMATS:
        accepted = floats.evaluate(spec, inputs, FORMATS[spec["dtype"]], precision)
    elif spec["fractional"]:
        real = floats.evaluate(spec, inputs, FLOAT32, precision)
        accepted = ranges.to_integer(
            real, np.dtype(spec["dtype"]), spec["overflow"], precision.output_rounding
        )
    else:
        accepted = integers.evaluate(spec, inputs)
    accepted = _activated(accepted, spec)
    return _converted(accepted, spec, precision) if "output_dtype" in spec else accepted


def _for_inputs(spec: Spec, positions: Sequence[int]) -> Spec:
    """The case as it stands for channels that only some inputs have."""
    lone = len(positions) == 1 and spec["operation"] != "sum"
    return {
        **spec,
        "inputs": [spec["inputs"][position] for position in positions],
        "coeff": spec["coeff"] and [spec["coeff"][position] for position in positions],
        "operation": "max" if lone else spec["operation"],
    }


def expectation(spec: Spec, inputs: Sequence[Array], precision: Precision = FULL_PRECISION) -> Expectation:
    spec = {**spec, "fractional": any(weight % 1 for weight in spec["coeff"] or ())}
    with np.errstate(all="ignore"):
        if spec["channels"] == "same":
            return Expectation.of(_accepted(spec, inputs, precision))
        shape = shapes.output_shape([array.shape for array in inputs], spec["channels"])
        bands = [
            _accepted(_for_inputs(spec, list(band)), list(band.values()), precision)
            for band in shapes.channel_bands(inputs, shape)
        ]
        return Expectation.of(ranges.joined(bands, shape))

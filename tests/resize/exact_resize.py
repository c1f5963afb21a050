"""docs/ops/resize.md one output at a time in exact fractions, sharing no code with the reference."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

HALF = Fraction(1, 2)


def typed(number):
    return Fraction(str(number))


def lengths_and_scales(spec, shape):
    lengths = [shape[axis] for axis in spec["axes"]]
    if spec["scale"]:
        scales, rounding = [typed(scale) for scale in spec["scale"]], "floor"
    else:
        scales, rounding = [Fraction(m, n) for m, n in zip(spec["size"], lengths, strict=True)], "half_up"
        if spec["aspect"] != "stretch":
            scales = [min(scales) if spec["aspect"] == "not_larger" else max(scales)] * len(scales)
    to_length = {"floor": math.floor, "half_up": lambda value: math.floor(value + HALF), "half_even": round}
    for n, scale in zip(lengths, scales, strict=True):
        m = to_length[spec.get("length_rounding", rounding)](n * scale)
        yield m, Fraction(m, n) if "scale_from" in spec or ("same_length" in spec and m == n) else scale


def coordinate(spec, position, n, m, scale, x):
    rule, r = spec["coordinates"], 1 / scale
    t = Fraction(n - 1, m - 1) if m > 1 else Fraction(n, m)
    if bits := spec.get("step_bits"):
        top, bottom = (n - 1, m - 1) if rule == "align_corners" and m > 1 else (n, m)
        q = (2**bits * top + bottom // 2) // bottom
        centred = rule in ("half_pixel", "tf_half_pixel_for_nn")
        return Fraction(x * q + q // 2 * centred, 2**bits) - HALF * (rule == "half_pixel")
    if rule == "tf_crop_and_resize":
        start, end = (typed(edge) for edge in spec["roi"][position :: len(spec["axes"])])
        return (start + (end - start) * (Fraction(x, m - 1) if m > 1 else HALF)) * (n - 1)
    if "coordinates_from" in spec and rule == "align_corners":
        return x * (n - 1) / (n * scale - 1) if x else Fraction(0)
    if "coordinates_from" in spec:
        return -HALF if n * scale == 1 else (x + HALF) * r - HALF
    return {
        "half_pixel": (x + HALF) * r - HALF,
        "asymmetric": x * r,
        "align_corners": x * t,
        "pytorch_half_pixel": (x + HALF) * r - HALF if m > 1 else Fraction(0),
        "half_pixel_symmetric": (x + HALF) * r - HALF + (n - m * r) / 2,
        "tf_half_pixel_for_nn": (x + HALF) * r,
        "align_corners_half_pixel": (x + HALF) * t - HALF,
        "align_corners_half_pixel_for_nn": (x + HALF) * t,
    }[rule]


def sinc(d):
    return Fraction(d == 0) if d.denominator == 1 else Fraction(math.sin(math.pi * d) / (math.pi * d))


def kernel(spec, d):
    a, mode = typed(spec["cubic_a"]), spec["mode"]
    if mode == "linear" and d < 1:
        return 1 - d
    if mode == "cubic" and d < 2:
        return (a + 2) * d**3 - (a + 3) * d**2 + 1 if d < 1 else a * (d**3 - 5 * d**2 + 8 * d - 4)
    if mode == "mitchell" and d < 2:
        return (21 * d**3 - 36 * d**2 + 16 if d < 1 else -7 * d**3 + 36 * d**2 - 60 * d + 32) / 18
    if mode == "lanczos" and d < spec["lobes"]:
        return sinc(d) * sinc(d / spec["lobes"])
    if mode == "gaussian" and d < 1.5:
        return Fraction(math.exp(-2 * d * d))
    if mode == "hamming" and d < 1:
        return sinc(d) * Fraction(0.54 + 0.46 * math.cos(math.pi * d))
    if mode == "box" and d <= HALF:
        return HALF if d == HALF else Fraction(1)
    return 0


def weights(spec, position, n, m, scale, x):
    """The nonzero weights of one output by tap, or None where it is not defined."""
    c = coordinate(spec, position, n, m, scale, x)
    if spec["mode"] == "nearest":
        index = {
            "floor": math.floor(c),
            "ceil": math.ceil(c),
            "round_prefer_floor": math.ceil(c - HALF),
            "round_prefer_ceil": math.floor(c + HALF),
        }[spec["rounding"]]
        return {index: 1}
    if spec["mode"] == "adaptive":
        raw = dict.fromkeys(
            range(math.floor(Fraction(x * n, m)), math.ceil(Fraction((x + 1) * n, m))), Fraction(1)
        )
    elif spec["mode"] == "area":
        width = (coordinate(spec, position, n, m, scale, x + 1) - c) or Fraction(1)
        low, high = x * width, (x + 1) * width
        raw = {j: (min(high, j + 1) - max(low, j)) / width for j in range(math.floor(low), math.ceil(high))}
    else:
        f = max(1, 1 / scale) if spec["antialias"] else 1
        reach = max(spec["lobes"], 2) * f
        raw = {
            j: kernel(spec, abs(j - c) / f) for j in range(math.floor(c - reach), math.ceil(c + reach) + 1)
        }
    raw = {j: weight for j, weight in raw.items() if weight and (spec["border"] != "exclude" or 0 <= j < n)}
    total = sum(raw.values())
    if total < 2**-10 or (spec["border"] == "undefined" and not all(0 <= j < n for j in raw)):
        return None
    return {j: weight / total for j, weight in raw.items()}


def exact_resize(spec, source):
    """In output units, before rounding; NaN where the output is not defined."""
    shape, tables, outside = list(source.shape), {}, {}
    for position, (m, scale) in enumerate(lengths_and_scales(spec, source.shape)):
        axis = spec["axes"][position]
        n, shape[axis] = shape[axis], m
        tables[axis] = [weights(spec, position, n, m, scale, x) for x in range(m)]
        places = [coordinate(spec, position, n, m, scale, x) for x in range(m)]
        outside[axis] = [bool(spec["roi"]) and not 0 <= c <= n - 1 for c in places]

    def element(index):
        inside = tuple(min(max(j, 0), n - 1) for j, n in zip(index, source.shape, strict=True))
        if inside != index and spec["border"] == "constant":
            return typed(spec["border_value"])
        return Fraction(source[inside].item())

    plain = {"scale": 1, "zero_point": 0}
    given, wanted = spec["inputs"][0].get("quant", plain), spec.get("output_quant", plain)
    result = np.full(shape, np.nan)
    for index in np.ndindex(*shape):
        rows = [tables[axis][x] if axis in tables else {x: 1} for axis, x in enumerate(index)]
        if any(outside[axis][index[axis]] for axis in outside):
            result[index] = spec.get("extrapolation_value", 0)
        elif None not in rows:
            code = sum(
                math.prod(row[j] for row, j in zip(rows, taps, strict=True)) * element(taps)
                for taps in product(*rows)
            )
            real = (code - given["zero_point"]) * typed(given["scale"])
            result[index] = real / typed(wanted["scale"]) + wanted["zero_point"]
    return result

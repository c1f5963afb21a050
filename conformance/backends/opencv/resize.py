"""cv2.resize: a route for each interpolation flag."""

import math
from collections.abc import Mapping
from typing import Any

from conformance.api import Unsupported
from conformance.backends.opencv.limits import most_channels, require_type
from conformance.core.call import Call
from conformance.formats.common.keys import require_known
from conformance.formats.common.planes import KEYS, Convention, Planes
from conformance.reference.resize.spec import ResizeSpec

FLAGS = {
    "INTER_NEAREST": Convention("nearest", "asymmetric", rounding="floor"),
    "INTER_NEAREST_EXACT": Convention("nearest", rounding="round_prefer_ceil"),
    "INTER_LINEAR": Convention("linear", border="replicate"),
    "INTER_LINEAR_EXACT": Convention("linear", border="replicate"),
    "INTER_CUBIC": Convention("cubic", border="replicate", cubic_a=-0.75),
    "INTER_LANCZOS4": Convention("lanczos", border="replicate", lobes=4),
    "INTER_AREA": Convention("area"),
}
_FILTERED = ("uint8", "uint16", "int16", "float32", "float64")
_TYPES = {
    # The nearest flags copy any type. On floats, INTER_LINEAR_EXACT is INTER_LINEAR.
    "INTER_LINEAR": _FILTERED,
    "INTER_LINEAR_EXACT": ("uint8", "int8", "uint16", "int16", "int32"),
    "INTER_CUBIC": _FILTERED,
    "INTER_LANCZOS4": _FILTERED,
    "INTER_AREA": _FILTERED,
}


def calls(spec: ResizeSpec, about: Mapping[str, Any]) -> list[Call]:
    require_known(spec, KEYS)
    planes = Planes(spec, 2)
    flags = [flag for flag, convention in FLAGS.items() if planes.means(convention)]
    if not flags or (spec["antialias"] and planes.shrinks):
        raise planes.declined()
    planes.quant()
    if planes.source != planes.result:
        raise Unsupported("cv2.resize keeps its input's type")
    require_type(planes.source, about)
    if planes.shape[-1] > most_channels(about):
        raise Unsupported(f"an image has at most {most_channels(about)} channels")
    flags = [flag for flag in flags if planes.source in _TYPES.get(flag, (planes.source,))]
    if not flags:
        raise Unsupported(f"cv2.resize has no {spec['mode']} for {planes.source}")
    lengths = _lengths(spec, planes, flags[0])
    return [
        Call(
            flag,
            feed=f"images = list({planes.stacked()})",
            run=f"y = [cv2.resize(image, {lengths}, interpolation=cv2.{flag}) for image in images]",
            fetch="y = np.stack([np.atleast_3d(image) for image in y])" + planes.restoring(),
        )
        for flag in flags
    ]


def _lengths(spec: ResizeSpec, planes: Planes, flag: str) -> str:
    """The arguments that give the output's lengths."""
    if not spec["scale"]:
        height, width = planes.require_size()
        return f"({width}, {height})"
    rounded = tuple(map(round, planes.reach))
    if spec.get("length_rounding") != "half_even" and not (planes.floored and planes.size == rounded):
        raise Unsupported("fx and fy round the output length to nearest, halves to even")
    # Pillow's nearest, which this flag is documented to match, knows only lengths.
    if not planes.whole and ("scale_from" in spec) != (flag == "INTER_NEAREST_EXACT"):
        source = "the scale" if "scale_from" in spec else "the lengths"
        raise Unsupported(f"{flag} takes its coordinates from {source}")
    overhangs = any(m > math.floor(exact) for m, exact in zip(rounded, planes.reach, strict=True))
    if flag == "INTER_AREA" and overhangs and spec["border"] != "exclude":
        raise Unsupported("INTER_AREA averages only the part of a cell that is inside the image")
    fy, fx = planes.arranged(spec["scale"], 1)
    return f"None, fx={fx}, fy={fy}"

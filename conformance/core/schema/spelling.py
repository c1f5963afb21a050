"""Suggestions for a word that we do not know: a typing slip, or a framework's own name for the thing."""

from collections.abc import Iterable
from difflib import get_close_matches

# Keyed by the word in lower case without separators. The first meaning that fits the place is suggested.
_VALUES = {
    "linear": "bilinear trilinear interlinear interlinearexact opencvlinear triangle",
    "cubic": "bicubic intercubic keyscubic",
    "nearest": "nearestneighbor nearestneighbour nearestexact internearest internearestexact nn",
    "area": "interarea",
    "lanczos": "lanczos3 lanczos4 lanczos5 interlanczos4",
    "mitchell": "mitchellcubic",
    "half_pixel": "halfpixelcenters halfpixelcentres center centre",
    "asymmetric": "topleft legacy",
    "replicate": "edge clamp borderreplicate",
    "exclude": "excludeoutside",
    "round_prefer_ceil": "round halfup",
    "prior_box": "priorbox anchors",
    "eltwise": "elementwise binary",
    "resize": "interpolate upsample scale interp",
    "sum": "add addition plus addn addv2",
    "sub": "subtract subtraction minus",
    "prod": "mul multiply multiplication product",
    "div": "divide division realdiv truediv",
    "min": "minimum",
    "max": "maximum",
    "mean": "average avg",
    "pow": "power",
    "mod": "remainder floormod",
    "squared_diff": "squareddifference",
    "logical_and": "and",
    "logical_or": "or",
    "logical_xor": "xor",
    "less_equal": "le lessorequal",
    "greater_equal": "ge greaterorequal",
    "float32": "float f32 fp32",
    "float64": "double f64 fp64",
    "float16": "half f16 fp16",
    "bfloat16": "bf16",
    "uint8": "u8 uchar qasymm8 quint8",
    "int8": "s8 i8 qint8",
    "int16": "s16 i16 short",
    "int32": "s32 i32 int",
    "int64": "s64 i64 long",
    "NHWC": "channelslast hwc",
    "NCHW": "channelsfirst chw",
}
_KEYS = {
    "mode": "method interpolation resample interpolationpolicy",
    "size": "dsize outputsize sizes",
    "scale": "scalefactor scales fx fy",
    "coordinates": "coordinatetransformationmode samplingpolicy coords",
    "rounding": "nearestmode",
    "cubic_a": "cubiccoeffa",
    "aspect": "keepaspectratiopolicy preserveaspectratio",
    "border": "bordermode",
    "layout": "dataformat datalayout",
    "dtype": "type datatype",
    "quant": "quantization",
    "zero_point": "zp offset",
    "values": "data",
}
_FLAGS = {
    "aligncorners": "coordinates: align_corners",
    "halfpixelcenters": "coordinates: half_pixel",
    "halfpixel": "coordinates: half_pixel",
    "excludeoutside": "border: exclude",
    "recomputescalefactor": "scale_from: lengths",
}


def _bare(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A clause to append to an error: the likeliest meaning of `word`, else all the choices."""
    by_bare = {_bare(choice): choice for choice in choices}
    # `cv2.INTER_LINEAR` and `SamplingPolicy::TOP_LEFT` are looked up by their last part.
    bare = _bare(str(word)[:100].replace("::", ".").rpartition(".")[2])
    meanings = [_FLAGS[bare]] if bare in _FLAGS and _FLAGS[bare].split(":")[0] in by_bare else []
    for table in (_VALUES, _KEYS):
        meanings += [
            ours for ours, theirs in table.items() if bare in theirs.split() and _bare(ours) in by_bare
        ]
    meanings += [by_bare[close] for close in get_close_matches(bare, by_bare, n=1, cutoff=0.7)]
    if meanings:
        return f"did you mean {meanings[0]}?"
    return f"use one of {', '.join(by_bare.values())}"

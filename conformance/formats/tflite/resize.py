"""TFLite's resize operators, and what their flags mean. The reader and the writer share them."""

from typing import NamedTuple

from conformance.formats.common.planes import Convention


class Operator(NamedTuple):
    options: str
    """The class of its options in the schema."""
    types: tuple[str, ...]
    conventions: dict[tuple[str, ...], Convention]
    """What it computes, by the flags that are set."""


FLAGS = ("alignCorners", "halfPixelCenters")

_BILINEAR_TYPES = ("float32", "uint8", "int8", "int16")
RESIZES = {
    "RESIZE_BILINEAR": Operator(
        "ResizeBilinearOptionsT",
        _BILINEAR_TYPES,
        {
            (): Convention("linear", "asymmetric", border="replicate"),
            ("alignCorners",): Convention("linear", "align_corners", border="replicate"),
            ("halfPixelCenters",): Convention("linear", "half_pixel", border="replicate"),
        },
    ),
    "RESIZE_NEAREST_NEIGHBOR": Operator(
        "ResizeNearestNeighborOptionsT",
        (*_BILINEAR_TYPES, "float16", "bfloat16", "int32", "uint16", "uint32", "bool"),
        {
            (): Convention("nearest", "asymmetric", "floor"),
            ("alignCorners",): Convention("nearest", "align_corners", "round_prefer_ceil"),
            ("halfPixelCenters",): Convention("nearest", "half_pixel", "round_prefer_ceil"),
            FLAGS: Convention("nearest", "align_corners_half_pixel_for_nn", "round_prefer_ceil"),
        },
    ),
}

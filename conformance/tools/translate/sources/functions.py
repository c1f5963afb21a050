"""The functions that are run as they were pasted. This lists what may be called, not what it computes."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Function:
    backend: str
    op: str
    target: str
    """What is called, under the names that the backend's worker has imported."""
    parameters: tuple[str, ...]
    """As far as they may be given by position, or stand for an operand."""
    operands: int = 1
    """How many of the first parameters are tensors. With none, it is a layer that is then called on one."""


def _resize(backend: str, target: str, parameters: str, operands: int = 1) -> Function:
    return Function(backend, "resize", target, tuple(parameters.split()), operands)


def _eltwise(backend: str, prefix: str, names: str, parameters: str) -> dict[str, Function]:
    listed = tuple(parameters.split())
    return {name: Function(backend, "eltwise", f"{prefix}.{name}", listed, 2) for name in names.split()}


_COMPARISONS = "not_equal less less_equal greater greater_equal"
_LOGICAL = "logical_and logical_or logical_xor"
_BITWISE = "bitwise_and bitwise_or bitwise_xor"

_OPENCV = {
    "resize": _resize("opencv", "cv2.resize", "src dsize dst fx fy interpolation"),
    **_eltwise("opencv", "cv2", f"add subtract min max absdiff {_BITWISE}", "src1 src2 dst mask dtype"),
    **_eltwise("opencv", "cv2", "multiply divide", "src1 src2 dst scale dtype"),
    **_eltwise("opencv", "cv2", "pow", "src power dst"),
    **_eltwise("opencv", "cv2", "compare", "src1 src2 cmpop"),
    **_eltwise("opencv", "cv2", "addWeighted", "src1 alpha src2 beta gamma"),
}
_INTERPOLATE = "size scale_factor mode align_corners recompute_scale_factor"
_TORCH_RESIZE = {
    "interpolate": _resize("torch", "F.interpolate", f"input {_INTERPOLATE} antialias"),
    "upsample": _resize("torch", "F.upsample", f"input {_INTERPOLATE}"),
    "adaptive_avg_pool2d": _resize("torch", "F.adaptive_avg_pool2d", "input output_size"),
    "AdaptiveAvgPool2d": _resize("torch", "torch.nn.AdaptiveAvgPool2d", "output_size", 0),
    **{
        name: _resize("torch", f"torch.nn.{name}", _INTERPOLATE, 0)
        for name in ("Upsample", "UpsamplingNearest2d", "UpsamplingBilinear2d")
    },
}
_TORCH = {
    **_eltwise(
        "torch",
        "torch",
        "add sub subtract mul multiply div divide true_divide floor_divide remainder fmod min max minimum "
        f"maximum fmin fmax eq ne lt le gt ge {_COMPARISONS} {_LOGICAL} {_BITWISE} bitwise_left_shift "
        "bitwise_right_shift",
        "input other",
    ),
    **_eltwise("torch", "torch", "pow", "input exponent"),
}
_V1 = "tf.compat.v1.image"
_V1_METHODS = ("resize_bilinear", "resize_bicubic", "resize_nearest_neighbor", "resize_area")
_TENSORFLOW_V1 = {
    name: _resize("tensorflow", f"{_V1}.{name}", "images size method align_corners preserve_aspect_ratio")
    for name in ("resize", "resize_images")
} | {name: _resize("tensorflow", f"{_V1}.{name}", "images size align_corners") for name in _V1_METHODS}
_KERAS = {
    "Resizing": _resize("tensorflow", "tf.keras.layers.Resizing", "height width interpolation", 0),
    "UpSampling2D": _resize(
        "tensorflow", "tf.keras.layers.UpSampling2D", "size data_format interpolation", 0
    ),
}
_TENSORFLOW = {
    **_TENSORFLOW_V1,
    "resize": _resize("tensorflow", "tf.image.resize", "images size method preserve_aspect_ratio antialias"),
    **{
        name: _resize("tensorflow", f"tf.raw_ops.{name}", "images size")
        for name in ("ResizeBilinear", "ResizeBicubic", "ResizeNearestNeighbor", "ResizeArea")
    },
    **_eltwise(
        "tensorflow",
        "tf.math",
        "add subtract multiply divide truediv divide_no_nan floordiv floormod mod pow minimum maximum "
        f"squared_difference equal {_COMPARISONS} {_LOGICAL}",
        "x y name",
    ),
    **_eltwise("tensorflow", "tf", "truncatediv truncatemod realdiv", "x y name"),
    **_eltwise("tensorflow", "tf.bitwise", f"{_BITWISE} left_shift right_shift", "x y name"),
}
_PILLOW = {
    "resize": _resize("pillow", "image.resize", "size resample box reducing_gap", 0),
    "reduce": _resize("pillow", "image.reduce", "factor box", 0),
}
# By what stands before the function's name; the first that fits wins.
_OWNERS = (
    (r"cv2?", _OPENCV),
    (r"(tf|tensorflow)\.compat\.v1\.image|(tf1|v1)\.image", _TENSORFLOW_V1),
    (r"(tf|tensorflow)(\.\w+)*", _TENSORFLOW | _KERAS),
    (r"(keras\.)?layers|", _KERAS),
    (r"torch|th", _TORCH | _TORCH_RESIZE),
    (r"((torch\.)?nn(\.functional)?|functional|F)?", _TORCH_RESIZE),
    # What is left is taken for an image, unless it is a library with a resize of its own.
    (
        r"(?!(np|numpy|cv2?|tf|torch|jax|skimage|transform|scipy|mmcv|imutils|keras|ops|functools)\b).+",
        _PILLOW,
    ),
)


def find(written: str) -> Function | None:
    owner, _, name = written.rpartition(".")
    return next(
        (known[name] for pattern, known in _OWNERS if re.fullmatch(pattern, owner) and name in known), None
    )

"""The shape of a Caffe layer's output, which a prototxt does not state."""

import math
from collections.abc import Callable, Sequence

from conformance.api import Unsupported
from conformance.formats.caffe.prototxt import Message, known_fields
from conformance.formats.caffe.resize import Shape, interp_shape, upsample_shape

_AXES = ("h", "w")
_WINDOW = {
    "kernel_size", "kernel_h", "kernel_w", "stride", "stride_h", "stride_w", "pad", "pad_h", "pad_w",
    "engine",
}  # fmt: skip
_CONVOLUTION = _WINDOW | {
    "num_output", "bias_term", "dilation", "group", "weight_filler", "bias_filler", "force_nd_im2col",
}  # fmt: skip
_POOLING = _WINDOW | {"pool", "global_pooling", "round_mode", "ceil_mode"}
_SAME_SHAPE = (
    "absval", "batchnorm", "bias", "bn", "bnll", "clip", "dropout", "eltwise", "elu", "exp", "log", "lrn",
    "mvn", "normalize", "power", "prelu", "relu", "relu6", "scale", "shufflechannel", "sigmoid", "softmax",
    "split", "swish", "tanh", "threshold",
)  # fmt: skip


def _pair(parameters: Message, both: str, each: str, default: int | None) -> list[int]:
    given = parameters.every(both) or [parameters.one(f"{each}_{axis}", default) for axis in _AXES]
    if len(given) > 2 or not all(type(number) is int and number >= 0 for number in given):
        raise ValueError(f"{both} needs one or two whole numbers")
    return given if len(given) == 2 else [given[0], given[0]]


def _windows(parameters: Message, shape: Shape) -> list[tuple[int, ...]]:
    """For height and width: the length, the window's extent, the stride and the padding."""
    if len(shape) != 4:
        raise Unsupported("its input does not have four axes")
    kernels = _pair(parameters, "kernel_size", "kernel", None)
    dilations = _pair(parameters, "dilation", "dilation", 1)
    extents = [dilation * (kernel - 1) + 1 for kernel, dilation in zip(kernels, dilations, strict=True)]
    strides, pads = _pair(parameters, "stride", "stride", 1), _pair(parameters, "pad", "pad", 0)
    return list(zip(shape[2:], extents, strides, pads, strict=True))


def _convolution(layer: Message, shapes: Sequence[Shape]) -> Shape:
    parameters = known_fields(layer, "convolution_param", _CONVOLUTION)
    # C++ divides toward zero.
    lengths = [
        int((n + 2 * pad - extent) / stride) + 1 for n, extent, stride, pad in _windows(parameters, shapes[0])
    ]
    return [shapes[0][0], parameters.one("num_output"), *lengths]


def _deconvolution(layer: Message, shapes: Sequence[Shape]) -> Shape:
    parameters = known_fields(layer, "convolution_param", _CONVOLUTION)
    lengths = [
        stride * (n - 1) + extent - 2 * pad for n, extent, stride, pad in _windows(parameters, shapes[0])
    ]
    return [shapes[0][0], parameters.one("num_output"), *lengths]


def _pooling(layer: Message, shapes: Sequence[Shape]) -> Shape:
    parameters = known_fields(layer, "pooling_param", _POOLING)
    if parameters.one("global_pooling"):
        return [*shapes[0][:2], 1, 1]
    floors = parameters.one("round_mode") in ("FLOOR", 1) or not parameters.one("ceil_mode", True)
    windows, lengths = _windows(parameters, shapes[0]), []
    padded = any(pad for *_, pad in windows)
    for n, extent, stride, pad in windows:
        length = (math.floor if floors else math.ceil)((n + 2 * pad - extent) / stride) + 1
        # With padding, the last window must start inside the map.
        if padded and (length - 1) * stride >= n + pad:
            length -= 1
        lengths.append(length)
    return [*shapes[0][:2], *lengths]


def _concat(layer: Message, shapes: Sequence[Shape]) -> Shape:
    parameters, shape = layer.part("concat_param"), list(shapes[0])
    axis = parameters.one("axis", parameters.one("concat_dim", 1))
    shape[axis] = sum(each[axis] for each in shapes)
    return shape


def _crop(layer: Message, shapes: Sequence[Shape]) -> Shape:
    axis = layer.part("crop_param").one("axis", 2)
    return shapes[0][:axis] + shapes[1][axis:]


def _permute(layer: Message, shapes: Sequence[Shape]) -> Shape:
    order = layer.part("permute_param").every("order")
    return [shapes[0][axis] for axis in dict.fromkeys([*order, *range(len(shapes[0]))])]


def _flatten(layer: Message, shapes: Sequence[Shape]) -> Shape:
    parameters, shape = layer.part("flatten_param"), shapes[0]
    first, last = parameters.one("axis", 1) % len(shape), parameters.one("end_axis", -1) % len(shape)
    return [*shape[:first], math.prod(shape[first : last + 1]), *shape[last + 1 :]]


def _inner_product(layer: Message, shapes: Sequence[Shape]) -> Shape:
    parameters = layer.part("inner_product_param")
    return [*shapes[0][: parameters.one("axis", 1)], parameters.one("num_output")]


def _reshape(layer: Message, shapes: Sequence[Shape]) -> Shape:
    lengths = known_fields(layer, "reshape_param", {"shape"}).part("shape").every("dim")
    lengths = [length or shapes[0][axis] for axis, length in enumerate(lengths)]
    return [math.prod(shapes[0]) // -math.prod(lengths) if length == -1 else length for length in lengths]


def _slice(layer: Message, shapes: Sequence[Shape]) -> list[Shape]:
    parameters, shape, count = layer.part("slice_param"), shapes[0], len(layer.every("top"))
    axis = parameters.one("axis", parameters.one("slice_dim", 1)) % len(shape)
    points = parameters.every("slice_point") or [shape[axis] * part // count for part in range(1, count)]
    ends = zip([0, *points], [*points, shape[axis]], strict=True)
    return [[*shape[:axis], end - start, *shape[axis + 1 :]] for start, end in ends]


_RULES: dict[str, Callable[[Message, Sequence[Shape]], Shape]] = {
    **dict.fromkeys(_SAME_SHAPE, lambda _, shapes: shapes[0]),
    **dict.fromkeys(("convolution", "convolutiondepthwise", "depthwiseconvolution"), _convolution),
    "deconvolution": _deconvolution,
    "pooling": _pooling,
    "concat": _concat,
    "crop": _crop,
    "permute": _permute,
    "flatten": _flatten,
    "innerproduct": _inner_product,
    "reshape": _reshape,
    "interp": interp_shape,
    "upsample": upsample_shape,
}
FOLLOWED = frozenset((*_RULES, "slice"))
"""The layer types whose output shapes are known, in lower case without underscores."""


def top_shapes(kind: str, layer: Message, bottoms: Sequence[Shape]) -> list[Shape]:
    """The shapes of a layer's outputs. Raises `Unsupported` if they cannot be known."""
    if kind not in FOLLOWED:
        raise Unsupported("its output's shape is not known")
    if kind == "slice":
        tops = _slice(layer, bottoms)
    else:
        tops = [_RULES[kind](layer, bottoms)] * len(layer.every("top"))
    for shape in tops:
        if not all(type(length) is int and 0 < length < 2**31 for length in shape):
            raise Unsupported(f"its output would have shape {shape}")
    return tops

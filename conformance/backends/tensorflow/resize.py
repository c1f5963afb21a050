"""Resize by tf.image.resize and by each raw op, which alone reach the older coordinate rules."""

from collections.abc import Iterator

from conformance.api import Unsupported
from conformance.core.call import Call
from conformance.formats.common.keys import require_known
from conformance.formats.common.planes import KEYS, Convention, Planes
from conformance.reference.resize.spec import ResizeSpec

_NEAREST = Convention("nearest", rounding="round_prefer_ceil")
_LINEAR = Convention("linear", border="exclude")
_KEYS_CUBIC = Convention("cubic", border="exclude", cubic_a=-0.5)
_AREA = Convention("area", border="replicate")
_WINDOWED = {
    "lanczos3": Convention("lanczos", border="exclude", lobes=3),
    "lanczos5": Convention("lanczos", border="exclude", lobes=5),
    "gaussian": Convention("gaussian", border="exclude"),
    "mitchellcubic": Convention("mitchell", border="exclude"),
}

METHODS = {"nearest": _NEAREST, "bilinear": _LINEAR, "bicubic": _KEYS_CUBIC, "area": _AREA, **_WINDOWED}
KERNEL_TYPES = {
    "box": Convention("box", border="exclude"),
    "triangle": _LINEAR,
    "keyscubic": _KEYS_CUBIC,
    "lanczos1": Convention("lanczos", border="exclude", lobes=1),
    **_WINDOWED,
}
_BILINEAR_FLAGS = {
    "": Convention("linear", "asymmetric", border="replicate"),
    "align_corners": Convention("linear", "align_corners", border="replicate"),
    "half_pixel_centers": _LINEAR,
}
# By the one flag that is set: the ops refuse both together.
RAW_OPS = {
    "ResizeNearestNeighbor": {
        "": Convention("nearest", "asymmetric", "floor"),
        "align_corners": Convention("nearest", "align_corners", "round_prefer_ceil"),
        "half_pixel_centers": _NEAREST,
    },
    "ResizeBilinear": _BILINEAR_FLAGS,
    "ResizeBicubic": {
        "": Convention("cubic", "asymmetric", border="replicate", cubic_a=-0.75),
        "align_corners": Convention("cubic", "align_corners", border="replicate", cubic_a=-0.75),
        "half_pixel_centers": _KEYS_CUBIC,
    },
    "ResizeArea": {
        "": _AREA,
        "align_corners": Convention("area", "align_corners_half_pixel", border="replicate"),
    },
}
CROP_METHODS = {
    "bilinear": Convention("linear", "tf_crop_and_resize"),
    "nearest": Convention("nearest", "tf_crop_and_resize", "round_prefer_ceil"),
}


def calls(spec: ResizeSpec) -> list[Call]:
    require_known(spec, (*KEYS, "extrapolation_value"))
    planes = Planes(spec, 2)
    if planes.quant():
        return [_quantized(planes)]
    if planes.source in ("bool", "uint32", "uint64"):
        raise Unsupported(f"does not resize {planes.source}")
    if found := [*_image_resize(planes), *_raw_ops(planes), *_scale_and_translate(planes), *_crop(planes)]:
        return found
    if not _returns_wanted_type(planes):
        raise Unsupported("nearest keeps the input's type, and the other modes return float32")
    planes.require_size()
    raise planes.declined()


def _call(planes: Planes, route: str, native: str, feed: str = "") -> Call:
    return Call(
        route,
        feed=feed or f"x = tf.constant({planes.stacked()})",
        run=f"y = {native}",
        fetch="y = y.numpy()" + planes.restoring(),
    )


def _returns_wanted_type(planes: Planes) -> bool:
    return planes.result == (planes.source if planes.spec["mode"] == "nearest" else "float32")


def _antialiases(planes: Planes) -> bool:
    return planes.spec["antialias"] and planes.shrinks


def _image_resize(planes: Planes) -> Iterator[Call]:
    spec = planes.spec
    sizing = (spec["aspect"], spec.get("length_rounding"), spec.get("scale_from"), len(spec["axes"]))
    preserves = sizing == ("not_larger", "half_even", "lengths", 2)
    if not _returns_wanted_type(planes) or not (planes.whole or preserves):
        return
    flags = ""
    if preserves:
        flags += ", preserve_aspect_ratio=True"
    if spec["antialias"]:
        flags += ", antialias=True"
    for method, convention in METHODS.items():
        if planes.means(convention):
            yield _call(planes, "image.resize", f"tf.image.resize(x, {planes.size}, {method!r}{flags})")


def _raw_ops(planes: Planes) -> Iterator[Call]:
    if not _returns_wanted_type(planes) or not planes.whole or _antialiases(planes):
        return
    for op, flags in RAW_OPS.items():
        for flag, convention in flags.items():
            if planes.means(convention):
                yield _call(
                    planes, op, f"tf.raw_ops.{op}(images=x, size={planes.size}{_flag_argument(flag)})"
                )


def _scale_and_translate(planes: Planes) -> Iterator[Call]:
    spec = planes.spec
    if planes.result != "float32" or not planes.floored or ("scale_from" in spec and not planes.whole):
        return
    scale = [float(reach / n) for n, reach in zip(planes.lengths, planes.reach, strict=True)]
    for kernel, convention in KERNEL_TYPES.items():
        if planes.means(convention):
            native = (
                f"tf.raw_ops.ScaleAndTranslate(images=x, size={planes.size}, scale={scale}, "
                f"translation=[0.0, 0.0], kernel_type={kernel!r}, antialias={spec['antialias']})"
            )
            yield _call(planes, "ScaleAndTranslate", native)


def _crop(planes: Planes) -> Iterator[Call]:
    spec = planes.spec
    if planes.result != "float32" or not planes.floored or _antialiases(planes):
        return
    for method, convention in CROP_METHODS.items():
        if planes.means(convention):
            count, images = len(spec["axes"]), planes.shape[0]
            assert spec["roi"] is not None
            box = [*planes.arranged(spec["roi"][:count], 0.0), *planes.arranged(spec["roi"][count:], 1.0)]
            feed = (
                f"x = tf.constant({planes.stacked()})\n"
                f"boxes, indices = tf.constant([{box}] * {images}, tf.float32), tf.range({images})"
            )
            outside = float(spec.get("extrapolation_value", 0))
            native = f"tf.image.crop_and_resize(x, boxes, indices, {planes.size}, {method!r}, {outside})"
            yield _call(planes, "crop_and_resize", native, feed)


def _quantized(planes: Planes) -> Call:
    quant = planes.quant()
    if not quant or planes.source != "uint8" or planes.spec["mode"] != "linear":
        raise Unsupported("its only quantized resize is bilinear uint8")
    size = planes.require_size()
    low, high = (quant["scale"] * (code - quant["zero_point"]) for code in (0, 255))
    for flag, convention in _BILINEAR_FLAGS.items():
        if planes.means(convention) and not _antialiases(planes):
            arguments = f"images=x, size={size}, min={low}, max={high}{_flag_argument(flag)}"
            return Call(
                "QuantizedResizeBilinear",
                feed=f"x = tf.bitcast({planes.stacked()}, tf.quint8)",
                run=f"y = tf.raw_ops.QuantizedResizeBilinear({arguments})",
                fetch="y = tf.bitcast(y.resized_images, tf.uint8).numpy()" + planes.restoring(),
            )
    raise planes.declined()


def _flag_argument(flag: str) -> str:
    return f", {flag}=True" if flag else ""

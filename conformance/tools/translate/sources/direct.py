"""Writes a pasted call of OpenCV, PyTorch, TensorFlow or Pillow anew, from checked parts."""

import re
from typing import Any

from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.tools.translate.pasted import Name, Pasted
from conformance.tools.translate.sources.functions import Function
from conformance.tools.translate.sources.operations import eltwise_operation, resize_mode
from conformance.tools.translate.sources.source import (
    Source,
    is_number,
    lengths,
    number_note,
    scales,
    unknown,
)

# The source that makes the framework's tensor from `{}`, and an array from its result.
ELTWISE_CONVERSIONS = {
    "opencv": ("{}[0, 0]", "y = y[None, None]"),
    "torch": ("tensor({})", "y = numpy(y)"),
    "tensorflow": ("tf.constant({})", "y = y.numpy()"),
}
RESIZE_CONVERSIONS = {
    "opencv": ("np.moveaxis({}[0], 0, -1).copy()", "y = np.moveaxis(np.atleast_3d(y), -1, 0)[None]"),
    "torch": ELTWISE_CONVERSIONS["torch"],
    "tensorflow": ("tf.constant(np.moveaxis({}, 1, -1))", "y = np.moveaxis(y.numpy(), -1, 1)"),
}
ELTWISE_TYPES = ("float32", "int32", "uint8")

_LENGTHS = ("dsize", "size", "output_size")
_SCALES = ("fx", "fy", "scale_factor", "factor")
# They name the result or say where it goes, which changes nothing in it.
_IGNORED = ("name", "dst", "out")
_CONSTANTS = {
    "opencv": (r"(?:cv2?\.)?((?:INTER|CMP|CV)_[A-Z0-9_]+)", "cv2.{}"),
    "pillow": (
        r"(?:[\w.]*\.)?(NEAREST|BOX|BILINEAR|HAMMING|BICUBIC|LANCZOS|ANTIALIAS)",
        "Image.Resampling.{}",
    ),
    "tensorflow": (r"[\w.]*ResizeMethod\.([A-Z0-9_]+)", "tf.image.ResizeMethod.{}"),
}


def read(pasted: Pasted, function: Function) -> Source:
    notes: list[str] = []
    arguments = pasted.bound(function.parameters)
    tensors = [name for name in function.parameters if name != "alpha"][: function.operands]
    if missing := [name for name in tensors if name not in arguments]:
        raise UserError(f"{pasted.function} lacks its argument {missing[0]}")
    variables = dict(zip(tensors, ("x",) if function.op == "resize" else ("a", "b"), strict=False))
    hints: dict[str, Any] = {}
    for name, value in arguments.items():
        if variables.get(name) == "b" and is_number(value):
            hints["number"] = value
        elif name in variables:
            if not isinstance(value, Name):
                raise UserError(f"{name} must be a variable, not {value!r}: the inputs are generated")
            arguments[name] = Name(variables[name])
        else:
            arguments[name] = _checked(function, name, value, notes)
    words = [
        repr(value) if position < len(pasted.positional) else f"{name}={value!r}"
        for position, (name, value) in enumerate(arguments.items())
        if position < len(pasted.positional) or name not in _IGNORED
    ]
    text = f"{function.target}({', '.join(words)})"
    if function.op == "eltwise":
        return _eltwise(function, arguments, text, hints | _weights(function, arguments))
    return _resize(function, arguments, text, notes)


def _resize(function: Function, arguments: dict[str, Any], text: str, notes: list[str]) -> Source:
    hints = _scale(function, arguments)
    mode = resize_mode(function.backend, function.target, arguments)
    if function.backend == "pillow":
        return Source("pillow", "resize", mode, text, lambda _: pillow_call(text), ("uint8",), notes, hints)
    if not function.operands:
        # The call makes a layer, which then takes the tensor.
        text += "(x)"
    feed, fetch = RESIZE_CONVERSIONS[function.backend]
    call = Call("source", feed=f"x = {feed.format('x0')}", run=f"y = {text}", fetch=fetch)
    dtype = "uint8" if function.backend == "opencv" else "float32"
    return Source(function.backend, "resize", mode, text, lambda _: call, (dtype,), notes, hints)


def pillow_call(text: str) -> Call:
    """An RGB image for uint8; for other types Pillow has only images of one band."""
    feed = "pixels = np.moveaxis(x0, 1, -1).copy()\n"
    feed += "images = images_of(pixels, 'RGB' if pixels.dtype == np.uint8 else 'F')"
    run = f"y = [{text} for image in images]"
    return Call("source", feed=feed, run=run, fetch="y = np.moveaxis(stack_of(y, 1), -1, 1)")


def _eltwise(function: Function, arguments: dict[str, Any], text: str, hints: dict[str, Any]) -> Source:
    feed, fetch = ELTWISE_CONVERSIONS[function.backend]
    notes = number_note(hints)
    if function.target == "cv2.compare":
        fetch += " == 255"
        notes.insert(0, "Its 255 is compared as true.")
    call = Call(
        "source",
        feed=f"a, b = {feed.format('x0')}, {feed.format('x1')}",
        run=f"y = {text}",
        fetch=fetch,
    )
    operation = eltwise_operation(function.target, arguments)
    return Source(function.backend, "eltwise", operation, text, lambda _: call, ELTWISE_TYPES, notes, hints)


def _checked(function: Function, name: str, value: Any, notes: list[str]) -> Any:
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise UserError(f"write the arguments out in place of {name}")
    if name in _IGNORED:
        if "INTER_" in repr(value):
            notes.append(f"{value} has no effect: it stands where {name} goes. Write interpolation={value}.")
        return None
    if name in _SCALES or (name == "size" and function.target.endswith("UpSampling2D")):
        return scales(value, notes)
    if name in (*_LENGTHS, "height", "width"):
        return lengths(value, notes, pair=name in _LENGTHS)
    return _literal(function, name, value)


def _literal(function: Function, parameter: str, value: Any) -> Any:
    if isinstance(value, tuple | list):
        return type(value)(_literal(function, parameter, item) for item in value)
    if not isinstance(value, Name):
        return value
    pattern, spelling = _CONSTANTS.get(function.backend, ("(?!)", ""))
    if not (found := re.fullmatch(pattern, value.text)):
        raise unknown(value, parameter)
    if function.target.startswith("tf.compat.v1"):
        spelling = spelling.replace("tf.", "tf.compat.v1.")
    # Pillow 10 removed this older name of LANCZOS.
    return Name(spelling.format(found[1].replace("ANTIALIAS", "LANCZOS")))


def _scale(function: Function, arguments: dict[str, Any]) -> dict[str, Any]:
    scale: Any = arguments.get("scale_factor")
    if function.target.endswith("UpSampling2D"):
        scale = arguments.get("size", 2)
    elif arguments.get("dsize", ...) in (None, (0, 0), [0, 0]):
        scale = arguments.get("fy"), arguments.get("fx")
    if scale is None:
        return {}
    return {"scale": list(scale) if isinstance(scale, tuple | list) else [scale] * 2}


def _weights(function: Function, arguments: dict[str, Any]) -> dict[str, Any]:
    alpha = arguments.get("alpha")
    if not isinstance(alpha, int | float):
        return {}
    if "beta" in arguments:
        return {"coeff": [alpha, arguments["beta"]]}
    return {"coeff": [1, -alpha if "sub" in function.target else alpha]}

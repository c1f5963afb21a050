"""Resize as each version of ONNX Resize and Upsample states it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from conformance.api import Spec, Unsupported
from conformance.core.tensors import FLOATS, Array, layout_axes
from conformance.formats.common import planes as _planes
from conformance.formats.common.keys import require_known
from conformance.formats.onnx.writing.graph import ABSENT, NEWEST_OPSET, Graph, Model, Value

KEYS = (*(key for key in _planes.KEYS if key not in ("length_rounding", "scale_from")), "extrapolation_value")

MODES = ("nearest", "linear", "cubic")
VERSIONS = {
    # The first and last opset that hold the operator in this form.
    "Resize-19": (19, NEWEST_OPSET),
    "Resize-18": (18, 18),
    "Resize-13": (13, 17),
    "Resize-11": (11, 12),
    "Resize-10": (10, 10),
    "Upsample-9": (9, 9),
    "Upsample-7": (7, 8),
}
COORDINATES = {
    # The versions that define the rule.
    "half_pixel": (11, 13, 18, 19),
    "pytorch_half_pixel": (11, 13, 18, 19),
    "align_corners": (11, 13, 18, 19),
    "tf_crop_and_resize": (11, 13, 18, 19),
    "asymmetric": (7, 9, 10, 11, 13, 18, 19),
    "half_pixel_symmetric": (19,),
    "tf_half_pixel_for_nn": (11,),
}


def models(spec: Spec, inputs: Sequence[Array], open_lengths: bool) -> list[Model]:
    require_known(spec, KEYS)
    resize = _Resize(spec)
    stated, declined = [], []
    for route, (version, last) in VERSIONS.items():
        if not resize.stated_by(version):
            continue
        graph = Graph(version, last)
        try:
            [x] = graph.operands(spec, inputs)
            # Versions take turns, so that a sequence meets both embedded and fed lengths.
            fed = open_lengths and "before" in spec and version in (13, 19)
            y = resize.finished(graph, resize.node(graph, resize.widened(graph, x), version, fed))
        except Unsupported as reason:
            declined.append(reason)
        else:
            stated.append(graph.model(route, y, resize.extent))
    if not stated:
        raise declined[0] if declined else Unsupported("no one version of ONNX Resize has all of these keys")
    return stated


class _Resize:
    """A case in ONNX's terms, with axes in the order of its layout."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        shape = spec["inputs"][0]["shape"]
        stored = layout_axes(len(shape), spec["layout"])
        self.shape = [shape[axis] for axis in stored]
        self.axes = [stored.index(axis) for axis in spec["axes"]]
        self.result = spec.get("output_dtype") or spec["dtype"]
        if spec["mode"] not in MODES:
            raise Unsupported(f"ONNX Resize has no mode {spec['mode']}")
        if spec["coordinates"] not in COORDINATES:
            raise Unsupported(f"ONNX Resize has no coordinates {spec['coordinates']}")
        if spec["border"] == "constant":
            raise Unsupported("ONNX Resize has no constant border")
        if spec["roi"] and spec["scale"]:
            raise Unsupported("with scales, ONNX Resize multiplies the output length by the roi's")
        # With two taps, dropping the outer one is the same as repeating the edge.
        self.excludes = spec["border"] == "exclude" and (spec["mode"] == "cubic" or spec["antialias"])
        self.scales = spec["scale"] or self._exact_scales()
        wanted = spec["size"] or [
            self.shape[axis] * s for axis, s in zip(self.axes, spec["scale"], strict=True)
        ]
        self.extent = list(map(max, self.shape, self._on_every_axis(wanted, self.shape)))

    def _exact_scales(self) -> list[float] | None:
        """`size` as scales, where float32 holds them exactly."""
        ratios = [Fraction(m, self.shape[axis]) for m, axis in zip(self.spec["size"], self.axes, strict=True)]
        return list(map(float, ratios)) if all(float(np.float32(float(r))) == r for r in ratios) else None

    def stated_by(self, version: int) -> bool:
        spec = self.spec
        if version not in COORDINATES[spec["coordinates"]]:
            return False
        if version < 18 and (spec["antialias"] or spec["aspect"] != "stretch"):
            return False
        if version > 10:
            return True
        if not self.scales:
            return False
        # These versions leave open how nearest rounds when it shrinks, and Upsample cannot shrink at all.
        enlarges = min(self.scales) >= 1
        if spec["mode"] == "nearest":
            return enlarges and spec["rounding"] == "floor"
        return spec["mode"] == "linear" and (enlarges or version == 10)

    def widened(self, graph: Graph, x: Value) -> Value:
        """ONNX Resize keeps its input's type, so a float output needs a float input."""
        if x.dtype == self.result or "output_quant" in self.spec:
            return x
        if self.result not in FLOATS:
            raise Unsupported("ONNX Resize keeps its input's type, and Cast neither rounds nor saturates")
        return graph.cast(x, "float64" if self.result == "float64" else "float32")

    def finished(self, graph: Graph, y: Value) -> Value:
        if quant := self.spec.get("output_quant"):
            return graph.quantized(y, quant, self.result)
        return graph.cast(y, self.result)

    def node(self, graph: Graph, x: Value, version: int, fed: bool) -> Value:
        spec, ones = self.spec, [1.0] * len(self.shape)
        if version <= 10:
            scales = self._on_every_axis(self.scales or (), ones)
            if version == 7:
                return graph.node("Upsample", x, mode=spec["mode"], scales=list(map(float, scales)))
            op = "Resize" if version == 10 else "Upsample"
            return graph.node(op, x, graph.constant(scales, "float32"), mode=spec["mode"])

        # Version 18 always names its axes and 19 only where it must, so that both forms are run.
        named = version == 18 or spec["aspect"] != "stretch"

        def operand(name: str, dtype: str, *parts: tuple[Sequence[Any], Sequence[Any]]) -> Value:
            values = [
                v for given, rest in parts for v in (given if named else self._on_every_axis(given, rest))
            ]
            return graph.parameter(name, values, dtype) if fed else graph.constant(values, dtype)

        def absent() -> Value:
            return graph.constant([], "float32") if version == 11 else ABSENT

        if roi := spec["roi"]:
            starts, ends = roi[: len(self.axes)], roi[len(self.axes) :]
            precision = "float64" if x.dtype == "float64" else "float32"
            operands = [operand("roi", precision, (starts, [0.0] * len(ones)), (ends, ones))]
        else:
            operands = [absent()]
        if spec["scale"]:
            operands += [operand("scales", "float32", (spec["scale"], ones))]
        else:
            operands += [absent(), operand("sizes", "int64", (spec["size"], self.shape))]
        return graph.node("Resize", x, *operands, **self._attributes(named))

    def _attributes(self, named: bool) -> dict[str, Any]:
        spec = self.spec
        optional = {
            "nearest_mode": spec["rounding"] if spec["mode"] == "nearest" else None,
            "cubic_coeff_a": float(spec["cubic_a"]) if spec["mode"] == "cubic" else None,
            "exclude_outside": 1 if self.excludes else None,
            "antialias": 1 if spec["antialias"] else None,
            "extrapolation_value": self._extrapolation_value() if spec["roi"] else None,
            "keep_aspect_ratio_policy": None if spec["aspect"] == "stretch" else spec["aspect"],
            "axes": self.axes if named else None,
        }
        attributes = {"mode": spec["mode"], "coordinate_transformation_mode": spec["coordinates"]}
        return attributes | {key: value for key, value in optional.items() if value is not None}

    def _extrapolation_value(self) -> float:
        value = self.spec.get("extrapolation_value", 0)
        if quant := self.spec.get("output_quant"):
            return float(quant["scale"] * (value - quant["zero_point"]))
        if self.result not in FLOATS[1:] and float(np.float32(value)) != value == value:
            raise Unsupported("ONNX holds extrapolation_value in float32")
        return float(value)

    def _on_every_axis(self, given: Sequence[Any], rest: Sequence[Any]) -> list[Any]:
        return list((dict(enumerate(rest)) | dict(zip(self.axes, given, strict=True))).values())

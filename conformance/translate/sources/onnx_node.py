"""An ONNX node, written as a call or as `make_node`, run on ONNX Runtime."""

import re
from collections.abc import Sequence
from typing import Any

from conformance.backends.adapter import Call
from conformance.errors import UserError
from conformance.tensors import Array
from conformance.translate.pasted import Name, Pasted
from conformance.translate.sources.direct import ELTWISE_TYPES
from conformance.translate.sources.source import Source, is_number, lengths, number_note, scales, unknown

_NODE = re.compile(r"(?P<owner>(onnx|op|opset\d*|onnxruntime)\.)?(?P<type>[A-Z]\w+)")
_RESIZE_INPUTS = ("X", "roi", "scales", "sizes")
_ONLY_ONNX = {"mode", "coordinate_transformation_mode", "nearest_mode", "scales", "sizes", "opset"}
_PREDICATES = ("Equal", "Less", "Greater", "And", "Or", "Xor")
_USUAL_OPSET = 19


def read(pasted: Pasted) -> Source | None:
    if pasted.function.rpartition(".")[2] == "make_node":
        attributes = pasted.bound(("op_type", "inputs", "outputs", "name"))
        op_type = str(attributes.get("op_type"))
        kept = {
            key: attributes[key] for key in attributes if key not in ("op_type", "inputs", "outputs", "name")
        }
        pasted = Pasted(f"onnx.{op_type}", (), kept)
    if not (node := _NODE.fullmatch(pasted.function)):
        return None
    if node["type"] == "Resize":
        is_onnx = node["owner"] or _ONLY_ONNX & pasted.keywords.keys()
        return _resize(pasted.bound(_RESIZE_INPUTS)) if is_onnx else None
    from conformance.models.onnx_eltwise import OPERATIONS

    return _eltwise(node["type"], pasted.bound(("A", "B"))) if node["type"] in OPERATIONS else None


def _attributes(op_type: str, given: dict[str, Any], inputs: Sequence[str]) -> tuple[int, dict[str, Any]]:
    """The opset, and the attributes as the operator's schema types them."""
    from onnx import defs

    opset = given.get("opset", _USUAL_OPSET)
    oldest = 11 if op_type == "Resize" else 7
    if not (
        isinstance(opset, int) and oldest <= opset <= defs.onnx_opset_version() and defs.has(op_type, opset)
    ):
        raise UserError(f"cannot run {op_type} at opset {opset!r}")
    schema, kinds = defs.get_schema(op_type, opset), defs.OpSchema.AttrType
    attributes: dict[str, Any] = {}
    for name in (name for name in given if name not in (*inputs, "opset")):
        if name not in schema.attributes:
            raise UserError(f"{op_type} has no attribute {name} at opset {opset}")
        kind, value = schema.attributes[name].type, given[name]
        if kind == kinds.STRING:
            attributes[name] = str(value)
        elif kind == kinds.FLOAT and is_number(value) and abs(value) < 1e9:
            attributes[name] = float(value)
        elif kind == kinds.INT and value in (0, 1):
            attributes[name] = int(value)
        elif kind == kinds.INTS and value in ([2, 3], [-2, -1]):
            attributes[name] = value
        else:
            raise unknown(value, name)
    return opset, attributes


def _resize(given: dict[str, Any]) -> Source:
    notes: list[str] = []
    opset, attributes = _attributes("Resize", given, _RESIZE_INPUTS)
    by_scale = bool(given.get("scales")) and not given.get("sizes")
    stated = given["scales"] if by_scale else given.get("sizes") or Name("sizes")
    targets = scales(stated, notes) if by_scale else lengths(stated, notes)
    # The inputs are NCHW, with a batch and channels of their own.
    spatial = list(targets[-2:]) if isinstance(targets, list | tuple) else [targets] * 2
    if len(spatial) != 2 or not all(map(is_number, spatial)) or (by_scale and _scales_channels(targets)):
        raise UserError("give the sizes or scales of an NCHW tensor, of which the last two are resized")
    roi = given.get("roi") if attributes.get("coordinate_transformation_mode") == "tf_crop_and_resize" else []
    if not isinstance(roi, list) or len(roi) not in (0, 4, 8) or not all(map(is_number, roi)):
        raise unknown(roi or "roi", "roi")
    lead = [] if "axes" in attributes else [1, 1 if by_scale else 3]

    def call(inputs: Sequence[Array]) -> Call:
        from conformance.backends._onnx_models.graph import ABSENT, Graph

        graph = Graph(opset, opset)
        # Before opset 13, roi and scales could only be empty, not absent.
        empty = graph.constant([], "float32") if opset < 13 else ABSENT
        operands = [graph.declare("x0", inputs[0].dtype.name, inputs[0].shape)]
        operands += [graph.constant(roi, "float32") if roi else empty]
        target = graph.constant(lead + spatial, "float32" if by_scale else "int64")
        operands += [target] if by_scale else [empty, target]
        result = graph.unchecked_node("Resize", operands, inputs[0].dtype.name, attributes)
        return _call(graph.model("source", result, inputs[0].shape).serialized, "{'x0': x0}")

    hints: dict[str, Any] = {"scale": spatial} if by_scale else {}
    hints |= {"cubic_a": attributes["cubic_coeff_a"]} if "cubic_coeff_a" in attributes else {}
    if roi:
        hints["roi"] = roi if len(roi) == 4 else roi[2:4] + roi[6:]
        hints["extrapolation_value"] = attributes.get("extrapolation_value", 0)
    shown = {"roi": roi} if roi else {}
    shown |= {"scales" if by_scale else "sizes": lead + spatial, **attributes}
    return Source(
        "onnxruntime", "resize", _text("Resize", ["x"], shown, opset), call, ("float32",), notes, hints
    )


def _scales_channels(scale: Any) -> bool:
    return isinstance(scale, list | tuple) and any(factor != 1 for factor in scale[:-2])


def _eltwise(op_type: str, given: dict[str, Any]) -> Source:
    opset, attributes = _attributes(op_type, given, ("A", "B"))

    def call(inputs: Sequence[Array]) -> Call:
        from conformance.backends._onnx_models.graph import Graph

        graph = Graph(opset, opset)
        operands = [graph.declare(f"x{place}", x.dtype.name, x.shape) for place, x in enumerate(inputs)]
        gives = "bool" if op_type.startswith(_PREDICATES) else inputs[0].dtype.name
        result = graph.unchecked_node(op_type, operands, gives, attributes)
        return _call(graph.model("source", result, inputs[0].shape).serialized, "{'x0': x0, 'x1': x1}")

    dtypes = ("bool",) if op_type in _PREDICATES[3:] else ELTWISE_TYPES
    hints = {"number": given["B"]} if is_number(given.get("B")) else {}
    text = _text(op_type, ["a", str(hints.get("number", "b"))], attributes, opset)
    return Source("onnxruntime", "eltwise", text, call, dtypes, number_note(hints), hints)


def _call(model: bytes, feeds: str) -> Call:
    return Call("source", run=f"[y] = load(model).run(None, {feeds})", data={"model": model})


def _text(op_type: str, operands: list[str], attributes: dict[str, Any], opset: int) -> str:
    arguments = operands + [f"{name}={value!r}" for name, value in attributes.items()]
    return f"{op_type}({', '.join(arguments)}), opset {opset}"

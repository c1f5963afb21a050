"""Other ways to write an ONNX eltwise node. None of them depends on a shape."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from conformance.api import Unsupported
from conformance.core.tensors import FLOATS, INTEGERS
from conformance.ops.eltwise.case import PREDICATES
from conformance.tools.fix.building import Builder, Recipe, Rewrite, rewrites
from conformance.tools.fix.sites import Site

_NUMPY_BROADCAST_OPSET = 7
_OF_TWO = {"Sum": "Add", "Mean": "Add", "Min": "Min", "Max": "Max"}
_MIRRORED = {"Greater": "Less", "GreaterOrEqual": "LessOrEqual"}
_WIDER = {
    **dict.fromkeys(("float16", "bfloat16"), "float32"),
    **dict.fromkeys(("int8", "uint8", "int16", "uint16"), "int32"),
}
_LARGEST_MULTIPLIED_POWER = 8


def eltwise_rewrites(site: Site) -> Iterator[Rewrite]:
    recipes: dict[str, Recipe] = {
        "a chain of nodes with two inputs": partial(_chained, site),
        "the same with its operands swapped": partial(_mirrored, site),
        "Where(x < 0, x * slope, x)": partial(_selected_prelu, site),
        "the same, and a Where that passes on each NaN": partial(_keeping_nan, site),
        "Mod(fmod=1), and the divisor added where the signs differ": partial(_floored_remainder, site),
        "repeated products": partial(_multiplied_power, site),
        "the same node on operands expanded to one shape": partial(_expanded, site),
        "the same node in a wider type, between casts": partial(_widened, site),
        "a product or a quotient with a power of two": partial(_shifted, site),
    }
    return rewrites(site, recipes if site.opset >= _NUMPY_BROADCAST_OPSET else {})


def _require(applies: object) -> None:
    if not applies:
        raise Unsupported("the recipe is for other nodes")


def _chained(site: Site, builder: Builder) -> str:
    op_type, operands = site.node.op_type, site.operands
    _require(op_type in ("Sum", "Mean") or (op_type in _OF_TWO and len(operands) > 2))
    total = reduce(partial(builder.node, _OF_TWO[op_type]), operands)
    if op_type == "Mean":
        return builder.node("Div", total, builder.constant(len(operands), site.dtype()))
    return total


def _mirrored(site: Site, builder: Builder) -> str:
    _require(site.node.op_type in _MIRRORED)
    return builder.node(_MIRRORED[site.node.op_type], *reversed(site.operands))


def _selected_prelu(site: Site, builder: Builder) -> str:
    _require(site.node.op_type == "PRelu")
    x, slope = site.operands
    negative = builder.node("Less", x, builder.constant(0, site.dtype()))
    return builder.node("Where", negative, builder.node("Mul", x, slope), x)


def _keeping_nan(site: Site, builder: Builder) -> str:
    _require(site.node.op_type in ("Min", "Max") and site.dtype() in FLOATS)
    result = reduce(partial(builder.node, site.node.op_type), site.operands)
    for operand in site.operands:
        result = builder.node("Where", builder.node("IsNaN", operand), operand, result)
    return result


def _floored_remainder(site: Site, builder: Builder) -> str:
    _require(site.entry["operation"] == "mod" and not site.dtype().startswith("u"))
    dividend, divisor = site.operands
    remainder, zero = builder.node("Mod", dividend, divisor, fmod=1), builder.constant(0, site.dtype())
    opposed = [
        builder.node("And", builder.node("Less", negative, zero), builder.node("Less", zero, positive))
        for negative, positive in ((remainder, divisor), (divisor, remainder))
    ]
    return builder.node(
        "Where", builder.node("Or", *opposed), builder.node("Add", remainder, divisor), remainder
    )


def _multiplied_power(site: Site, builder: Builder) -> str:
    _require(site.node.op_type == "Pow" and site.operands[1] in site.constants)
    base, exponent = (tensor for tensor in site.entry["inputs"])
    _require("quant" not in base and len(exponent["shape"]) <= len(base["shape"]))
    values = np.asarray(exponent["values"])
    _require(values.size == 1 and values.item() in range(1, _LARGEST_MULTIPLIED_POWER + 1))
    return reduce(partial(builder.node, "Mul"), site.operands[:1] * int(values.item()))


def _expanded(site: Site, builder: Builder) -> str:
    """Expand broadcasts both ways, so expanding one operand by each of the others gives the common shape."""
    _require(len({tuple(tensor["shape"]) for tensor in site.entry["inputs"]}) > 1)
    first, *others = site.operands
    for other in others:
        first = builder.node("Expand", first, builder.node("Shape", other))
    shape = builder.node("Shape", first)
    return builder.like(site.node, first, *(builder.node("Expand", other, shape) for other in others))


def _widened(site: Site, builder: Builder) -> str:
    _require((dtype := site.dtype()) in _WIDER)
    # These could overflow the wider integer too.
    _require(dtype in FLOATS or site.node.op_type not in ("Pow", "BitShift"))
    result = builder.like(site.node, *(builder.cast(operand, _WIDER[dtype]) for operand in site.operands))
    return result if site.entry["operation"] in PREDICATES else _narrowed(builder, result, dtype)


def _shifted(site: Site, builder: Builder) -> str:
    _require(site.node.op_type == "BitShift" and (dtype := site.dtype()) in ("uint8", "uint16"))
    x, count = (builder.cast(operand, "int32") for operand in site.operands)
    bits = np.iinfo(dtype).bits
    powers = builder.constant(2 ** np.arange(bits + 1), "int32")
    count = builder.node("Min", count, builder.constant(bits, "int32"))
    op_type = "Mul" if site.entry["operation"] == "shift_left" else "Div"
    return _narrowed(builder, builder.node(op_type, x, builder.node("Gather", powers, count)), dtype)


def _narrowed(builder: Builder, wide: str, dtype: str) -> str:
    """An integer is wrapped into its type's range first, since some runtimes' Cast saturates."""
    if dtype in INTEGERS:
        limits = np.iinfo(dtype)
        lowest, period = builder.constant(limits.min, "int32"), builder.constant(2**limits.bits, "int32")
        wide = builder.node("Add", builder.node("Mod", builder.node("Sub", wide, lowest), period), lowest)
    return builder.cast(wide, dtype)

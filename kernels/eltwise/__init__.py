"""Plans an eltwise: brings the inputs to one type, folds them, and converts the result."""

import math
from typing import Any

import numpy as np

from ..convert import SPECIALISE_ABOVE, UNCHANGED, Affine, convert
from ..devices import Device
from ..elements import BOOL, ELEMENTS, FLOAT32, FLOAT64, UINT8, Element
from ..plans import Plan, Spec, Tensor, ceil_div, storage_order
from .walks import Region, Walk, regions, walk

# In the order of the codes in operations.cl.
OPERATIONS = (
    "sum", "sub", "prod", "div", "min", "max", "mean", "pow", "mod", "fmod", "floor_div", "round_div",
    "abs_diff", "squared_diff", "prelu", "bitwise_and", "bitwise_or", "bitwise_xor", "shift_left",
    "shift_right", "weighted_sum", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal",
    "logical_and", "logical_or", "logical_xor",
)  # fmt: skip
PREDICATES = OPERATIONS[OPERATIONS.index("equal") :]
ACTIVATIONS = {None: (-math.inf, math.inf), "relu": (0, math.inf), "relu6": (0, 6)}
MOST_SPECIALISED_INPUTS = 8
LEAST_BYTES_PER_ITEM = 32768


def plan(device: Device, spec: Spec) -> Plan:
    made = Plan(device)
    rank = max(len(given["shape"]) for given in spec["inputs"])
    order = storage_order(rank, spec["layout"])
    shapes = [[1] * (rank - len(given["shape"])) + given["shape"] for given in spec["inputs"]]
    made.inputs = made.tensors(
        [
            (ELEMENTS[given.get("dtype", spec["dtype"])], [shape[axis] for axis in order])
            for given, shape in zip(spec["inputs"], shapes, strict=True)
        ]
    )
    predicate = spec["operation"] in PREDICATES
    result = ELEMENTS[spec.get("output_dtype", "bool" if predicate else spec["dtype"])]
    coeff = spec["coeff"] or [1] * len(shapes)
    quants = [given["quant"] for given in spec["inputs"] if "quant" in given]
    reading = [Affine(gain=weight) for weight in coeff]
    writing = UNCHANGED
    element = ELEMENTS[spec["dtype"]]
    if quants:
        reading = [
            Affine(q["zero_point"], q["scale"] * weight) for q, weight in zip(quants, coeff, strict=True)
        ]
        if quant := spec.get("output_quant"):
            writing = Affine(gain=1 / quant["scale"], bias=quant["zero_point"])
        element = _quantized_element(made, spec, result)

    operands = _as_one_type(made, element)
    shape, parts = regions([tensor.shape for tensor in operands], spec["channels"], order)
    folded = made.tensor(BOOL if predicate else element, shape)
    integral = not (element.floating or quants or any(weight % 1 for weight in coeff))
    for region in parts:
        _fold(made, spec, operands, folded, region, integral, reading, writing)
    made.output = convert(made, folded, result, saturate=spec["overflow"] == "saturate")
    return made


def _quantized_element(made: Plan, spec: Spec, result: Element) -> Element:
    """The type in which the fold reads codes and writes its result."""
    scales = [given["quant"]["scale"] for given in spec["inputs"]] + [
        abs(c) or 1 for c in spec["coeff"] or ()
    ]
    if "output_quant" in spec:
        scales.append(spec["output_quant"]["scale"])
    long_product = spec["operation"] in ("prod", "div") and len(made.inputs) > 2
    may_overflow = long_product or not all(2**-30 < scale < 2**30 for scale in scales)
    if result is FLOAT64 or (may_overflow and made.device.doubles):
        return FLOAT64
    elements = {tensor.element for tensor in made.inputs} | ({result} - {BOOL})
    return elements.pop() if len(elements) == 1 else FLOAT32


def _as_one_type(made: Plan, element: Element) -> list[Tensor]:
    if all(tensor.element is element for tensor in made.inputs):
        return made.inputs
    targets = made.tensors([(element, tensor.shape) for tensor in made.inputs])
    pairs = zip(made.inputs, targets, strict=True)
    return [convert(made, source, element, target=target) for source, target in pairs]


def _fold(
    made: Plan,
    spec: Spec,
    operands: list[Tensor],
    folded: Tensor,
    region: Region,
    integral: bool,
    reading: list[Affine],
    writing: Affine,
) -> None:
    element = UINT8 if operands[0].element is BOOL else operands[0].element
    reading = [reading[position] for position in region.members]
    low, high = spec.get("clamp") or ACTIVATIONS[spec.get("activation")]
    operation = spec["operation"]
    defines: dict[str, int | str] = {
        "LANES": made.device.lanes,
        "TYPE": element.code,
        "ELEMENT": element.c_type,
    }
    constants: Any
    if integral:
        if spec["coeff"]:
            operation = "weighted_sum"
        least, most = element.limits
        bounds = [int(min(max(bound, least), most)) for bound in (low, high)]
        constants = [value % 2**64 for value in bounds + [int(affine.gain) for affine in reading]]
        constants = made.table(constants, np.uint64)
        flag = spec["overflow"] == "saturate"
        defines["UNSIGNED"] = "u" + element.c_type.removeprefix("u")
    else:
        low, high = (bound * writing.gain + writing.bias for bound in (low, high))
        if not element.floating:
            least, most = element.limits
            low, high = (min(max(bound, least), most) for bound in (low, high))
        values = [low, high, writing.gain, writing.bias, *(part for affine in reading for part in affine[:2])]
        with np.errstate(over="ignore"):
            constants = made.table(values, np.float64 if element is FLOAT64 else np.float32)
        flag = spec["nan"] == "ignore"

    route = walk([operands[position] for position in region.members], folded, region, made.device.lanes)
    code = OPERATIONS.index(operation)
    if math.prod(region.shape) > SPECIALISE_ABOVE and len(reading) <= MOST_SPECIALISED_INPUTS:
        defines |= {"OPERATION": code, "FLAG": int(flag), "COUNT": len(reading), "PERIOD": route.period}
        defines["ACCESS"] = sum(access << 2 * place for place, access in enumerate(route.access))
    span, rows = _work(made, route, element.size)
    *outer, height, length = route.shape
    arithmetic = "eltwise/integers.cl" if integral else "eltwise/floats.cl"
    made.launch(
        "eltwise", ("eltwise/operations.cl", arithmetic, "eltwise/eltwise.cl"), defines,
        math.prod(outer) * ceil_div(height, rows) * max(1, length // span),
        operands[0].buffer, folded.buffer, made.table(route.table(), np.int64), constants,
        code, int(flag), len(reading), route.period, len(route.shape), span, rows,
    )  # fmt: skip


def _work(made: Plan, route: Walk, element_size: int) -> tuple[int, int]:
    """The elements of a row, and the rows, that one work item takes."""
    if made.device.lanes == 1:
        return 1, 1
    share = made.share(math.prod(route.shape), LEAST_BYTES_PER_ITEM // element_size)
    return max(share // 64 * 64, 64), max(1, share // route.shape[-1])

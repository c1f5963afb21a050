"""Moves a case into another slice, to see whether a fault would show there."""

import numpy as np

from conformance.ops import make_case


def recast(case, chip):
    """The case with every tensor in the chip's type and layout, or None if its op has no such form."""
    entry = case.to_entry() | {"dtype": chip.dtype, "layout": chip.layout}
    for key in ("output_dtype", "output_quant", "expect"):
        entry.pop(key, None)
    if case.inputs:
        entry["inputs"] = [_tensor(tensor, case.dtype, chip) for tensor in entry["inputs"]]
    if chip.quantized and case.output_quant:
        entry["output_quant"] = _quant(case.output_quant.model_dump(), case.result_dtype, chip)
    try:
        moved = make_case(entry)
        moved.earlier_steps()
    except ValueError:
        return None
    return moved if chip.holds(moved) else None


def _tensor(tensor, dtype, chip):
    dtype = tensor.get("dtype", dtype)
    moved = {key: value for key, value in tensor.items() if key not in ("dtype", "quant")}
    if chip.quantized:
        moved["quant"] = _quant(tensor.get("quant", {"scale": 0.02, "zero_point": 9}), dtype, chip)
    if not all(_fits(value, chip.dtype) for key in ("range", "values") for value in moved.get(key, ())):
        moved.pop("range", None)
        moved.pop("values", None)
    return moved


def _fits(value, dtype):
    if "float" in dtype:
        return dtype != "float16" or not 65504 < abs(value) < np.inf
    return np.iinfo(dtype).min <= value <= np.iinfo(dtype).max and value % 1 == 0


def _quant(quant, dtype, chip):
    """The same real range, and a zero point at the same place in it."""
    if dtype not in ("int8", "uint8", "int16"):
        dtype = "int8"
    source, target = np.iinfo(dtype), np.iinfo(chip.dtype)
    finer = 2.0 ** (target.bits - source.bits)
    zero_point = round((quant.get("zero_point", 0) - source.min) * finer) + target.min
    return {"scale": quant["scale"] / finer, "zero_point": zero_point}

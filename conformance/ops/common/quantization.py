"""Slips in quantization, for the ops that have it."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from conformance.core.judging.trial import Trial
from conformance.core.op.clues import Clue, Rewrite, behaves, only
from conformance.core.op.observation import Observation
from conformance.reference.spec import Quant


def _misread(
    change: Callable[[Quant, Quant, str], Quant], where: Literal["inputs", "output", "both"]
) -> Rewrite:
    """`change` gets a tensor's quantization, the first input's, and the tensor's type."""

    def rewrite(trial: Trial) -> Trial:
        case, spec = trial.case, trial.spec
        if not case.quantized:
            return trial
        first, tensors, target = spec["inputs"][0]["quant"], spec["inputs"], spec.get("output_quant")
        if where != "output":
            tensors = [x | {"quant": change(x["quant"], first, x.get("dtype", case.dtype))} for x in tensors]
        if where != "inputs" and target:
            target = change(target, first, case.result_dtype)
        if tensors == spec["inputs"] and target == spec.get("output_quant"):
            return trial
        return Trial(case.changed(inputs=tensors, output_quant=target), trial.inputs)

    return rewrite


def _first_scale(own: Quant, first: Quant, _: str) -> Quant:
    return own | {"scale": first["scale"]}


def _first_zero_point(own: Quant, first: Quant, _: str) -> Quant:
    return own | {"zero_point": first["zero_point"]}


def _no_zero_point(own: Quant, *_: object) -> Quant:
    return own | {"zero_point": 0}


def _wrapped(own: Quant, _: Quant, dtype: str) -> Quant:
    return own | {"zero_point": int(np.array(own["zero_point"]).astype(dtype))}


_NO_QUANTIZATION = _misread(lambda *_: Quant(scale=1, zero_point=0), "both")
_WRAPPED = "wraps a zero point that lies outside the element type"
_SLIPS = (
    behaves("ignores output_quant", _misread(lambda own, first, _: first, "output")),
    behaves("gives the output the input's zero point", _misread(_first_zero_point, "output")),
    behaves("ignores zero points", _misread(_no_zero_point, "both")),
    behaves("ignores zero points of inputs", _misread(_no_zero_point, "inputs")),
    behaves(_WRAPPED, _misread(_wrapped, "both")),
    behaves(f"{_WRAPPED}, on the output", _misread(_wrapped, "output")),
    behaves(f"{_WRAPPED}, on the inputs", _misread(_wrapped, "inputs")),
)
_SLIPS_AMONG_INPUTS = (
    behaves("uses the first input's scale for every input", _misread(_first_scale, "inputs")),
    behaves("uses the first input's zero point for every input", _misread(_first_zero_point, "inputs")),
    behaves("computes on codes, not on real values", _NO_QUANTIZATION),
)
ONLY_QUANTIZED = only("only with a scale or a zero point", _NO_QUANTIZATION)


def conventions(seen: Observation) -> tuple[Clue, ...]:
    if not seen.case.quantized:
        return ()
    return _SLIPS + _SLIPS_AMONG_INPUTS if len(seen.case.inputs) > 1 else _SLIPS


def all_different(trial: Trial) -> Trial:
    """No two tensors share a scale or a zero point, and no zero point is 0."""
    case = trial.case
    if not case.quantized:
        raise ValueError("not quantized")
    first = trial.spec["inputs"][0]["quant"]["scale"]
    quants = [{"scale": first * (1 + 0.3 * n), "zero_point": 5 + 11 * n} for n in range(len(case.inputs) + 1)]
    inputs = [x.model_dump() | {"quant": quant} for x, quant in zip(case.inputs, quants, strict=False)]
    return Trial(case.changed(inputs=inputs, output_quant=trial.spec.get("output_quant") and quants[-1]))

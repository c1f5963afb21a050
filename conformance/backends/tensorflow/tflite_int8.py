"""The eager call on float32, quantized to int8 by TFLiteConverter, and then run on LiteRT.

The converter promises no particular scales, so a case is restated with those that it chose. The model must
then compute that quantized case.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from conformance.api import Spec, Unsupported
from conformance.backends._paths.adapter import PathCall
from conformance.backends._paths.operands import Operand
from conformance.backends.tensorflow.tflite import Tflite
from conformance.core.call import Call, Outcome
from conformance.core.judging.trial import Trial
from conformance.core.tensors import Array
from conformance.ops.eltwise.case import NOT_QUANTIZED

Quantization = tuple[float, int]
"""A scale and a zero point."""

_LEAST, _GREATEST = -128, 127
# The converter widens a range that does not hold zero, and joins those of a minimum's operands.
_MOST_CONVERSIONS = 3
_MAY_OVERFLOW = {"prod": np.multiply, "div": np.divide, "pow": np.power}


class TfliteInt8(Tflite):
    convert_function = "convert_to_int8"
    cases_per_kind = 5

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        """The calls on float32 that the converter starts from."""
        _require_quantizable(spec, inputs)
        real = {key: value for key, value in spec.items() if key != "output_quant"}
        real |= {"dtype": "float32", "inputs": [{"shape": tensor["shape"]} for tensor in spec["inputs"]]}
        # A case is restated once, and `add_n` would get other scales than the same sum by `eager`.
        return [call for call in super().eager_calls(real, inputs) if call.route != "add_n"]

    def constant_inputs(self, spec: Spec) -> Collection[int]:
        return ()

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterator[PathCall]:
        _require_quantizable(spec, inputs)
        if spec["dtype"] == "float32":
            spec = spec | {
                "inputs": [own | _calibrated(x) for own, x in zip(spec["inputs"], inputs, strict=True)]
            }
        stated = _quantizations(spec)
        for call in super().calls(spec, inputs):
            _require_finite_ends(spec)
            feed = f"require_quantization(model, {stated})\n{call.feed}"
            yield replace(call, feed=feed, eager=_between_codes(call, stated))

    def convert_arguments(self, spec: Spec, operands: Sequence[Operand]) -> str:
        settings = [
            {"open_axes": list(operand.open_axes), "ends": ends}
            for operand, ends in zip(operands, _ends(spec), strict=True)
        ]
        examples = ", ".join(operand._replace(dtype="float32").example for operand in operands)
        return f"[{examples}], {settings}"

    def restated(self, trial: Trial) -> Trial:
        _require_quantizable(trial.spec, trial.inputs)
        if not trial.case.quantized:
            trial = _quantized(trial)
        for _ in range(_MOST_CONVERSIONS):
            chosen = self._chosen(trial)
            if chosen == _quantizations(trial.spec):
                break
            trial = _with_quantizations(trial, chosen, trial.inputs)
        return trial

    def _chosen(self, trial: Trial) -> list[Quantization]:
        """The quantizations in the file of the first route that the converter takes. Else the case's own."""
        for call in self.calls(trial.spec, trial.backend_inputs):
            if not isinstance(file := self.file(call), Outcome):
                asking = Call("", run="y = np.array(quantization_of(model))", data={"model": file})
                if (found := self.ask(asking, []).output) is not None:
                    return [(scale, int(zero_point)) for scale, zero_point in found.tolist()]
        return _quantizations(trial.spec)


def _require_quantizable(spec: Spec, inputs: Sequence[Array]) -> None:
    if not inputs or spec.get("operation") in NOT_QUANTIZED:
        raise Unsupported("the op has no quantized form")
    is_quantized = "quant" in spec["inputs"][0]
    converts = "output_dtype" in spec or any("dtype" in tensor for tensor in spec["inputs"])
    if converts or (spec["dtype"], is_quantized) not in (("float32", False), ("int8", True)):
        raise Unsupported("takes cases that are all float32, or all quantized int8")
    if "before" in spec:
        raise Unsupported("each before step would be calibrated to a model of its own")
    if not all((np.abs(x.astype(np.float32)) < 1e30).all() for x in inputs):
        raise Unsupported("no int8 range holds a NaN, an infinity or a value past 1e30")


def _ends(spec: Spec) -> list[list[float]]:
    """The least and the greatest real value of each input's codes."""
    # With few digits, a scale that the converter has rounded gives the same range again.
    return [
        [float(f"{scale:.4g}") * (code - zero_point) for code in (_LEAST, _GREATEST)]
        for scale, zero_point in _quantizations(spec)[: len(spec["inputs"])]
    ]


def _require_finite_ends(spec: Spec) -> None:
    """An infinite range kills the converter, and the choice to calibrate on the ends is ours."""
    if operation := _MAY_OVERFLOW.get(spec.get("operation", "")):
        first, second = np.array(_ends(spec), np.float32)
        with np.errstate(all="ignore"):
            if np.isinf(operation.outer(first, second)).any():
                raise Unsupported(
                    "the result is infinite at an end of the inputs' ranges, so it has no scale"
                )


def _calibrated(x: Array) -> Spec:
    """The `quant` whose codes span the array's values and zero, as calibration on that array gives it."""
    low, high = min(float(x.min()), 0.0), max(float(x.max()), 0.0)
    scale = float(f"{max((high - low) / (_GREATEST - _LEAST), 1e-6):.4g}")
    return {"quant": {"scale": scale, "zero_point": min(round(_LEAST - low / scale), _GREATEST)}}


def _quantized(trial: Trial) -> Trial:
    """A float32 case as the int8 case that is nearest to it."""
    quants = [tuple(_calibrated(x)["quant"].values()) for x in trial.inputs]
    codes = [
        np.asarray(np.clip(np.rint(x / scale) + zero_point, _LEAST, _GREATEST), np.int8)
        for x, (scale, zero_point) in zip(trial.inputs, quants, strict=True)
    ]
    return _with_quantizations(trial, quants, codes)


def _quantizations(spec: Spec) -> list[Quantization]:
    """Of each input, and then of the output if it has one."""
    quants = [*(tensor["quant"] for tensor in spec["inputs"]), spec.get("output_quant")]
    return [(quant["scale"], quant["zero_point"]) for quant in quants if quant]


def _with_quantizations(trial: Trial, chosen: Sequence[Quantization], codes: Sequence[Array]) -> Trial:
    quants = [{"scale": scale, "zero_point": zero_point} for scale, zero_point in chosen]
    tensors = [{"shape": list(x.shape), "quant": quant} for x, quant in zip(codes, quants, strict=False)]
    output = quants[-1] if len(quants) > len(codes) else None
    try:
        return Trial(trial.case.changed(dtype="int8", inputs=tensors, output_quant=output), codes)
    except ValueError as error:
        raise Unsupported(f"no int8 case has these keys with the scales and zero points {chosen}") from error


def _between_codes(call: PathCall, stated: Sequence[Quantization]) -> Call:
    """The eager call on the real values of the codes, with its result as codes."""
    assert call.eager is not None
    arguments = call.function.arguments
    lines = [
        f"{name} = (tf.cast({name}, tf.float32) - {zero_point}) * {scale}"
        for name, (scale, zero_point) in zip(arguments, stated, strict=False)
    ]
    lines.append(call.eager.run)
    for scale, zero_point in stated[len(arguments) :]:
        lines.append(f"y = tf.saturate_cast(tf.round(y / {scale}) + {zero_point}, tf.int8)")
    return replace(call.eager, run="\n".join(lines), shown=call.eager.text)

"""One resize, prior-box or eltwise node, judged by the reference on the values that it really got."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from conformance.core.judging.judge import Judgement
from conformance.core.judging.readings import OpenKeys, reading_followed
from conformance.core.judging.trial import Trial
from conformance.core.tensors import Array, layout_shape, to_channels_first, to_layout
from conformance.formats.nodes import Node, case_of
from conformance.reference.accepted import Precision
from conformance.tools.scan.whole.rounding import Gap, Grain, gap

_HALF_TYPES = ("float16", "bfloat16")
_MOST_OPERANDS = 4


@dataclass(frozen=True)
class InPlace:
    trial: Trial
    output: Array
    """In the case's layout."""
    judgement: Judgement
    precision: Precision

    @property
    def right(self) -> Array:
        """A correct output, in the case's layout."""
        nominal = self.trial.expectation(self.precision).at().nominal()
        return to_layout([nominal], self.trial.case.layout)[0]

    @property
    def rounds_to_integers(self) -> bool:
        """Then two right outputs may be a whole step apart, as at a tie."""
        spec = self.trial.spec
        return spec["op"] == "resize" and spec["mode"] != "nearest" and self.output.dtype.kind in "iu"

    def gap(self, grain: Grain, quantized: bool) -> Gap:
        """The distance of the elements that are out of range. In steps, it is from the unrounded value."""
        judgement, right = self.judgement, self.right
        if judgement.violation == "shape":
            return gap(self.output, right, grain)
        outside = np.zeros(right.shape, bool)
        if judgement.outside is not None:
            outside = to_layout([judgement.outside], self.trial.case.layout)[0]
        found = gap(np.where(outside, self.output, right), right, grain, quantized, near_zero=0)
        if not found.is_rounding and (nearest := self._nearest_from_wider_inputs()) is not None:
            rest = gap(np.where(outside, self.output, nearest), nearest, grain, near_zero=0)
            found = replace(found, excess=rest.excess)
        if np.any(outside & ~np.isfinite(right.astype(np.float64))):
            return Gap(math.inf, found.magnitude, math.inf)
        error = judgement.max_error if quantized and found.error <= 1 else found.error
        return Gap(error, found.magnitude, found.excess, quantized)

    def _nearest_from_wider_inputs(self) -> Array | None:
        """The nearest output to the real one that inputs within a step of the real ones give.

        A runtime may keep a half-type tensor in float32, and round only the copy that it returns.
        """
        inputs = self.trial.inputs
        if len(inputs) > _MOST_OPERANDS or not any(x.dtype.name in _HALF_TYPES for x in inputs):
            return None
        choices = [
            [np.nextafter(x, np.array(end, x.dtype)) for end in (-np.inf, np.inf)]
            if x.dtype.name in _HALF_TYPES and not tensor.constant
            else [x]
            for x, tensor in zip(inputs, self.trial.case.inputs, strict=True)
        ]
        corners = [replace(self, trial=Trial(self.trial.case, each)).right for each in product(*choices)]
        low, high = np.minimum.reduce([self.right, *corners]), np.maximum.reduce([self.right, *corners])
        return np.asarray(np.clip(self.output, low, high), self.output.dtype)


def judged(
    node: Node, tensors: Mapping[str, Array], precision: Precision, open_keys: OpenKeys
) -> InPlace | None:
    """None unless `tensors` has the node's output, and its inputs in the shapes that its case states."""
    assert node.entry is not None
    stated = node.entry.get("inputs", ())
    case = case_of(node.entry)
    inputs = []
    for position, (tensor, own) in enumerate(zip(stated, case.inputs, strict=True)):
        if "values" in tensor:
            inputs.append(tensor["values"])
            continue
        real, shape = tensors.get(node.inputs[position]), layout_shape(own.shape, case.layout)
        if real is None or not same_but_for_ones(real.shape, shape):
            return None
        typed = real.reshape(shape).astype(tensor.get("dtype", node.entry["dtype"]), copy=False)
        inputs.append(to_channels_first(typed, case.layout))
    if (output := tensors.get(node.outputs[0])) is None:
        return None
    trial = Trial(case, inputs)
    for shape in (layout_shape(shape, case.layout) for shape in trial.expectation(precision).shapes):
        # Each format groups a prior-box's numbers in its own way.
        if same_but_for_ones(output.shape, shape) or (not stated and output.size == math.prod(shape)):
            output = output.reshape(shape)
            break
    output = output.astype(case.result_dtype, copy=False)
    judgement = trial.judge(output, precision)
    # Either reading of a specification is right, as either side of a tie is.
    if judgement.violation and reading_followed(trial, output, open_keys, precision):
        judgement = Judgement(judged=output.size, ties=1)
    return InPlace(trial, output, judgement, precision)


def same_but_for_ones(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """ncnn has no batch axis, and OpenCV 4 gives every tensor two axes or more."""
    return [length for length in first if length != 1] == [length for length in second if length != 1]

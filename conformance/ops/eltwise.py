"""The keys of an eltwise case. docs/ops/eltwise.md says what they mean."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import Field

from conformance.reference.accepted import Expectation, Precision
from conformance.schema.case import Case
from conformance.schema.fields import AnyCase, Contradiction, Many, Number
from conformance.tensors import FLOATS, INTEGERS, Array

Folded = Literal["sum", "prod", "div", "min", "max", "mean"]
Binary = Literal["sub", "pow", "mod", "fmod", "floor_div", "round_div", "abs_diff", "squared_diff", "prelu"]
Comparison = Literal["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
Logical = Literal["logical_and", "logical_or", "logical_xor"]
Bitwise = Literal["bitwise_and", "bitwise_or", "bitwise_xor", "shift_left", "shift_right"]
Operation = Literal[Folded, Binary, Comparison, Logical, Bitwise]
Channels = Literal["same", "input_0", "input_0_truncate", "max_input_channels"]


class EltwiseCase(Case):
    FEWEST_INPUTS = 2
    OWN_KEYS = ("operation", "coeff", "channels", "overflow", "nan")
    FURTHER_KEYS = ("activation", "clamp")

    op: Annotated[Literal["eltwise"], AnyCase]
    operation: Annotated[Operation, AnyCase]
    coeff: Many[Number] | None = None
    """One weight per input of a sum."""
    channels: Annotated[Channels, AnyCase] = "same"
    overflow: Annotated[Literal["wrap", "saturate"], AnyCase] = "wrap"
    nan: Annotated[Literal["propagate", "ignore"], AnyCase] = "propagate"
    activation: Annotated[Literal["relu", "relu6", "clamp"], AnyCase] | None = None
    clamp: Annotated[list[Number], Field(min_length=2, max_length=2)] | None = None
    """The real bounds of `activation: clamp`."""

    def natural_output_dtype(self) -> str:
        return "bool" if self.operation in get_args(Comparison) + get_args(Logical) else self.dtype

    def check(self) -> None:
        if len(self.inputs) > 2 and self.operation not in get_args(Folded):
            raise Contradiction("inputs", f"{self.operation} takes two, not {len(self.inputs)}")
        if self.coeff is not None and len(self.coeff) != len(self.inputs):
            raise Contradiction("coeff", f"needs one weight for each of the {len(self.inputs)} inputs")
        if self.channels == "max_input_channels" and self.operation != "sum":
            raise Contradiction("channels", "max_input_channels is for sum only")
        if self.operation in get_args(Bitwise) and (self.dtype in FLOATS or self.quantized):
            raise Contradiction("dtype", f"{self.operation} needs plain integers")
        if self.activation == "clamp" and not (self.clamp and self.clamp[0] <= self.clamp[1]):
            raise Contradiction("activation", "clamp needs the key clamp: [low, high]")

    def idle_keys(self) -> dict[str, str]:
        idle = {}
        if self.operation != "sum":
            idle["coeff"] = f"with operation {self.operation}"
        if self.operation not in ("min", "max") or self.dtype not in FLOATS:
            idle["nan"] = "except on min and max of floats"
        if self.result_dtype not in INTEGERS or self.quantized:
            idle["overflow"] = "except on plain integers"
        if self.activation != "clamp":
            idle["clamp"] = "unless activation is clamp"
        return idle

    def output_shape(self) -> tuple[int, ...]:
        return (
            np.broadcast_shapes(*(tensor.shape for tensor in self.inputs)) if self.channels == "same" else ()
        )

    def expectation(self, inputs: Sequence[Array], precision: Precision) -> Expectation:
        from conformance.reference import eltwise

        return eltwise.expectation(self.to_dict(), inputs, precision)

    def features(self) -> tuple[str, str]:
        if self.channels != "same":
            return self.operation, f"channels {self.channels}"
        shapes = {tuple(tensor.shape) for tensor in self.inputs}
        return self.operation, "same shape" if len(shapes) == 1 else "broadcast"

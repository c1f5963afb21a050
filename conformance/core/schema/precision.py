"""What a backend may declare of its arithmetic: see docs/backends/precision.md."""

from typing import Annotated, Literal

from pydantic import Field

from conformance.core.schema.fields import AnyCase, Integer, Model
from conformance.reference.accepted import Precision


class DeclaredPrecision(Model):
    weight_bits: Annotated[Integer, Field(ge=1, le=30)] | None = None
    intermediate: Annotated[Literal["float32", "float16", "bfloat16"], AnyCase] | None = None
    output_rounding: Annotated[Literal["nearest", "floor", "toward_zero"], AnyCase] = "nearest"

    def for_reference(self) -> Precision:
        return Precision(self.weight_bits, self.intermediate, self.output_rounding)

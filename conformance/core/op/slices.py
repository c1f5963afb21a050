"""The slices of the corpus: what is left of it for a chip that takes one type in one layout."""

from dataclasses import dataclass

from conformance.core.schema.case import Case

QUANTIZED = ("qint8", "quint8", "qint16")
INTEGERS = (*QUANTIZED, "uint8")
HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32")
TYPES = (*INTEGERS, *FLOATS)
"""A leading q means quantized."""
BYTES = ("qint8", "quint8", "uint8")
SIGNED = ("qint8", "qint16")
FINE = ("qint16", "float32")
"""The types that can show an error of one part in some thousands."""

LAYOUTS = ("NCHW", "NHWC")


@dataclass(frozen=True)
class Slice:
    type: str
    layout: str

    def __str__(self) -> str:
        return f"{self.type}-{self.layout}"

    @property
    def dtype(self) -> str:
        return self.type.removeprefix("q")

    @property
    def quantized(self) -> bool:
        return self.type in QUANTIZED

    def holds(self, case: Case) -> bool:
        """Whether every tensor of the case has this type and layout. A comparison may return bool."""
        if case.output_dtype or any(tensor.dtype for tensor in case.inputs):
            return False
        has_layout = case.layout == self.layout or not case.inputs
        return has_layout and (case.dtype, case.quantized) == (self.dtype, self.quantized)


SLICES = [Slice(name, layout) for name in TYPES for layout in LAYOUTS]

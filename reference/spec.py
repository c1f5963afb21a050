"""What every case holds as the reference and the backends receive it. Each op adds its own keys."""

from typing import Any, Literal, NotRequired, TypedDict


class Quant(TypedDict):
    scale: float
    zero_point: int


class InputSpec(TypedDict):
    shape: list[int]
    """Channels first."""
    dtype: NotRequired[str]
    """Where it is not the case's."""
    quant: NotRequired[Quant]
    constant: NotRequired[bool]


class CaseSpec(TypedDict):
    name: str
    op: str
    dtype: str
    layout: Literal["NCHW", "NHWC"]
    inputs: list[InputSpec]
    output_dtype: NotRequired[str]
    output_quant: NotRequired[Quant]
    before: NotRequired[list[dict[str, Any]]]

"""Field types shared by every file that users write, and the limits on them."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

MAX_ELEMENTS = 2**28
MAX_RANK = 6

Item = TypeVar("Item")


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", use_attribute_docstrings=True, defer_build=True, ser_json_inf_nan="constants"
    )


class Contradiction(ValueError):
    """A value that is valid alone but not beside the others. `path` leads to the line to blame."""

    def __init__(self, path: str | Sequence[str | int], message: str) -> None:
        super().__init__(message)
        self.path = (path,) if isinstance(path, str) else tuple(path)


def _not_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"needs a number, not {str(value).lower()}")
    return value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_Upper = BeforeValidator(lambda value: value.strip().upper() if isinstance(value, str) else value)
_Numeric = BeforeValidator(_not_bool)

Many = Annotated[list[Item], BeforeValidator(_listed)]
"""A list; one bare item stands for a list of one."""

Text = Annotated[str, BeforeValidator(_as_text)]
Integer = Annotated[int, _Numeric]
Length = Annotated[int, Field(ge=1, le=MAX_ELEMENTS), _Numeric]
Number = Annotated[float, Field(allow_inf_nan=False), _Numeric]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), _Numeric]
NotNegative = Annotated[float, Field(ge=0, allow_inf_nan=False), _Numeric]

DType = Annotated[
    Literal[
        "float64", "float32", "float16", "bfloat16",
        "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "bool",
    ],
    AnyCase,
]  # fmt: skip
Layout = Annotated[Literal["NCHW", "NHWC"], _Upper]


def check_elements(path: str, what: str, shape: Sequence[int]) -> None:
    if math.prod(shape) > MAX_ELEMENTS:
        raise Contradiction(
            path, f"{what} would have {math.prod(shape):,} elements; the limit is {MAX_ELEMENTS:,}"
        )

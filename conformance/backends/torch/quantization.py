"""States a case's quantization as one of torch's quantized tensors."""

from conformance.api import Unsupported
from conformance.reference.spec import Quant

_ZERO_POINTS = {"uint8": range(256), "int8": range(-128, 128)}


def require_quantizable(dtype: str, quant: Quant) -> None:
    if quant["zero_point"] not in _ZERO_POINTS.get(dtype, ()):
        raise Unsupported("quantizes to uint8 or int8, with a zero point within the type")


def quantized(array: str, dtype: str, quant: Quant) -> str:
    require_quantizable(dtype, quant)
    return f"quantized({array}, {quant['scale']}, {quant['zero_point']})"

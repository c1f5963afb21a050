"""The tensors that TFLite's int8 kernels take."""

from ..spec import CaseSpec


def has_int8_tensors(spec: CaseSpec) -> bool:
    """Every input is quantized int8, and so is the output unless it is bool. Zero points are int8 too."""
    if spec["dtype"] != "int8" or "output_dtype" in spec:
        return False
    if any("dtype" in tensor or "quant" not in tensor for tensor in spec["inputs"]):
        return False
    quants = [tensor["quant"] for tensor in spec["inputs"]]
    if "output_quant" in spec:
        quants.append(spec["output_quant"])
    return all(-128 <= quant["zero_point"] <= 127 and 2**-60 < quant["scale"] < 2**60 for quant in quants)

"""The profile `tflite-int8`."""

from collections.abc import Sequence
from typing import cast

from conformance.core.op.fault import Fault
from conformance.core.schema.case import Case
from conformance.profiles.profile import Profile
from conformance.reference.accepted import Precision
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.resize.spec import ResizeSpec
from conformance.reference.tflite import eltwise, resize


def _covers(case: Case) -> bool:
    """A .tflite model has one shape and dense tensors. Only its resizes have a layout."""
    if case.dtype != "int8" or case.before or next(case.steps()) is not case:
        return False
    spec = case.to_dict()
    if any(tensor.keys() - {"shape", "quant", "constant"} for tensor in spec["inputs"]):
        return False
    if case.op == "resize":
        return case.layout == "NHWC" and resize.defines(cast(ResizeSpec, spec))
    return case.op == "eltwise" and eltwise.defines(cast(EltwiseSpec, spec))


def _faults() -> Sequence[Fault]:
    from conformance.ops.eltwise.faults.plain import PlainEltwise
    from conformance.ops.resize.faults.plain import PlainResize

    description = "Computes in floating point and rounds once, in place of TFLite's fixed point."
    return [
        Fault("float-arithmetic", "resize", "precision", description, PlainResize),
        Fault("float-arithmetic", "eltwise", "precision", description, PlainEltwise),
    ]


PROFILE = Profile(
    "tflite-int8",
    "Every output equals that of LiteRT's int8 reference kernels, bit for bit.",
    _covers,
    Precision(arithmetic="tflite"),
    faults=_faults,
)

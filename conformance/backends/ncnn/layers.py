"""From a case to an ncnn layer. ncnn's operators.md lists the numbered parameters."""

import math
from collections.abc import Iterator, Sequence

from conformance.api import Spec, Unsupported
from conformance.backends.ncnn.net import Fed, Parameters, Stored, call
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.common import composed_priors as _composed_priors
from conformance.formats.common import eager as _eager
from conformance.formats.common import planes as _planes
from conformance.formats.common.one_type import require_one_type
from conformance.formats.common.planes import Convention, Planes

# 0 is resize_type and 6 align_corner.
_INTERP: dict[Convention, Parameters] = {
    Convention("nearest", "asymmetric", "floor"): {0: 1},
    Convention("linear", "half_pixel", border="replicate"): {0: 2},
    Convention("linear", "align_corners", border="replicate"): {0: 2, 6: 1},
    Convention("cubic", "half_pixel", border="replicate", cubic_a=-0.75): {0: 3},
    Convention("cubic", "align_corners", border="replicate", cubic_a=-0.75): {0: 3, 6: 1},
}
# BinaryOp's op_type, then the one that swaps the operands. REMAINDER is C's remainder, not `mod`.
_BINARY = {
    "sum": (0, 0),
    "sub": (1, 7),
    "prod": (2, 2),
    "div": (3, 8),
    "max": (4, 4),
    "min": (5, 5),
    "pow": (6, 9),
    "fmod": (12, 13),
    "floor_div": (15, 16),
}
_ELTWISE = {"prod": 0, "sum": 1, "max": 2}
_FROM_INPUTS = -233
_BATCHED = "output.numpy(batch_index=0)"


def resize(spec: Spec, inputs: Sequence[Array]) -> Iterator[Call]:
    require_one_type(spec, _planes.KEYS)
    planes, rank = Planes(spec, 2), inputs[0].ndim
    if spec["layout"] != "NCHW" or rank not in (3, 4) or sorted(spec["axes"]) != list(range(2, rank)):
        raise Unsupported("resizes both axes of a channels-first image, or the one of a signal")
    if not planes.floored:
        raise Unsupported("has no aspect policy, and rounds lengths down")
    blobs, (height, width) = [_blob(spec, 0, inputs[0], rank, batched=True)], planes.size
    if spec["mode"] == "adaptive" and spec["size"]:
        layer, size = ("Pooling", {8: width, 18: height}) if rank == 4 else ("Pooling1D", {8: width})
        yield call("Pooling", layer, {0: 1, 7: 1, **size}, blobs, _BATCHED)
        return
    method = next((method for convention, method in _INTERP.items() if planes.means(convention)), None)
    if not method or (spec["antialias"] and planes.shrinks):
        raise planes.declined()
    if spec["size"]:
        yield call("Interp", "Interp", {**method, 3: height, 4: width}, blobs, _BATCHED)
        return
    if "scale_from" in spec and not planes.whole:
        raise Unsupported("takes its step from the scale as given")
    height_scale, width_scale = map(float, planes.arranged(spec["scale"], 1))
    yield call("Interp", "Interp", {**method, 1: height_scale, 2: width_scale}, blobs, _BATCHED)


def eltwise(spec: Spec, inputs: Sequence[Array]) -> Iterator[Call]:
    operation, weights = spec["operation"], _eager.weights(spec)
    if operation not in _BINARY:
        raise Unsupported(f"BinaryOp has no {operation}")
    require_one_type(spec, _eager.KEYS)
    _eager.require_broadcast(spec)
    if "activation" in spec or spec["nan"] == "ignore":
        raise Unsupported("has no fused activation, and no choice of NaN rule")
    rank = max(x.ndim for x in inputs)
    if not 1 <= rank <= 5:
        raise Unsupported("a Mat has 1 to 4 axes, and a batch")
    result = _BATCHED if rank > 3 else "output.numpy()"
    constant = [tensor.get("constant", False) for tensor in spec["inputs"]]
    blobs = [_blob(spec, position, x, rank, batched=rank > 3) for position, x in enumerate(inputs)]

    is_binary = len(inputs) == 2 and not weights
    is_eltwise = operation in _ELTWISE and len({x.shape for x in inputs}) == 1
    if not (is_binary or is_eltwise):
        raise Unsupported("only sum, prod and max of equal shapes take weights or more than two inputs")
    if is_eltwise:
        yield call("Eltwise", "Eltwise", {0: _ELTWISE[operation], 1: weights}, blobs, result)
    if is_binary:
        yield call("BinaryOp", "BinaryOp", {0: _BINARY[operation][0]}, blobs, result)
        for other, position in enumerate((1, 0)):
            # The .param text has no word for NaN or infinity.
            if constant[position] and inputs[position].size == 1 and math.isfinite(inputs[position].item()):
                parameters = {0: _BINARY[operation][other], 1: 1, 2: inputs[position].item()}
                yield call("BinaryOp with_scalar", "BinaryOp", parameters, [blobs[other]], result)
                break


def _blob(spec: Spec, position: int, x: Array, rank: int, batched: bool) -> Fed | Stored:
    """At the full rank, as ncnn's own rule for a lower one is the opposite of NumPy's."""
    shape = (1,) * (rank - x.ndim) + x.shape
    if spec["inputs"][position].get("constant"):
        if batched and shape[0] > 1:
            raise Unsupported("MemoryData has no batch axis")
        return Stored(shape[batched:], x.tobytes())
    array = f"x{position}" if x.ndim == rank else f"x{position}.reshape({shape})"
    return Fed(f"ncnn.Mat({array}{', batch_index=0' * batched}).clone()")


def prior_box(spec: Spec, inputs: Sequence[Array]) -> Iterator[Call]:
    require_one_type(spec, _composed_priors.KEYS)
    if not spec["min_size"] or "scale_all_sizes" in spec:
        raise Unsupported("its boxes come from min_size in pixels")
    if not spec["normalized_bbox"] or (spec["order"] != "max_first" and spec["max_size"]):
        raise Unsupported("its boxes are normalized, with the large square second")
    if len(spec["offset_h"]) > 1 or spec["offset_h"] != spec["offset_w"]:
        raise Unsupported("has one offset for both axes")
    step_h, step_w = spec["step"] or (_FROM_INPUTS, _FROM_INPUTS)
    variances = (spec["variance"] * 4)[:4]
    parameters = {
        0: spec["min_size"],
        1: spec["max_size"],
        2: spec["aspect_ratio"],
        **{3 + corner: float(variance) for corner, variance in enumerate(variances)},
        7: spec["flip"],
        8: spec["clip"],
        9: _FROM_INPUTS,
        10: _FROM_INPUTS,
        11: float(step_w),
        12: float(step_h),
        13: float(spec["offset_w"][0]),
    }
    # Only the shapes of these two are read.
    blobs = [Fed(f"ncnn.Mat({width}, {height}, 1)") for height, width in (spec["feature"], spec["image"])]
    yield call("PriorBox", "PriorBox", parameters, blobs, "output.numpy()[None]")

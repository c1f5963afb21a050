"""Resize by torch.nn.functional.interpolate."""

from collections.abc import Iterator

from conformance.api import Spec, Unsupported
from conformance.backends.torch.quantization import quantized
from conformance.core.call import Call
from conformance.formats.common.keys import require_known
from conformance.formats.common.planes import KEYS, Convention, Planes

# By mode and the flags that are set. `linear` stands for bilinear and trilinear too.
PLAIN = {
    ("nearest", ""): Convention("nearest", "asymmetric", "floor"),
    ("nearest-exact", ""): Convention("nearest", rounding="round_prefer_ceil"),
    ("area", ""): Convention("adaptive"),
    ("linear", ""): Convention("linear", border="replicate"),
    ("linear", ", align_corners=True"): Convention("linear", "align_corners", border="replicate"),
    ("bicubic", ""): Convention("cubic", border="replicate", cubic_a=-0.75),
    ("bicubic", ", align_corners=True"): Convention(
        "cubic", "align_corners", border="replicate", cubic_a=-0.75
    ),
}
ANTIALIASED = {
    ("linear", ""): Convention("linear", border="exclude"),
    ("linear", ", align_corners=True"): Convention("linear", "align_corners", border="exclude"),
    ("bicubic", ""): Convention("cubic", border="exclude", cubic_a=-0.5),
    ("bicubic", ", align_corners=True"): Convention("cubic", "align_corners", border="exclude", cubic_a=-0.5),
    ("lanczos", ""): Convention("lanczos", border="exclude", lobes=3),
}
_LINEAR_NAMES = {1: "linear", 2: "bilinear", 3: "trilinear"}


def calls(spec: Spec, has_lanczos: bool) -> Iterator[Call]:
    require_known(spec, (*KEYS, "intermediate"))
    planes = Planes(spec, min(len(spec["axes"]), 3))
    quant = planes.quant()
    mode, flags, antialias = _mode(planes)
    if mode == "lanczos" and not has_lanczos:
        raise Unsupported("has no lanczos in this version")
    if planes.source != planes.result:
        raise Unsupported("interpolate returns the input's type")
    overshoots = mode in ("bicubic", "lanczos") and len(spec["axes"]) > 1
    if planes.source == "uint8" and overshoots and "intermediate" not in spec:
        raise Unsupported("saturates uint8 between passes: see intermediate")
    # These have 2-D kernels only.
    if antialias or mode == "bicubic" or quant or (mode == "linear" and planes.source == "uint8"):
        planes = Planes(spec, 3 if len(spec["axes"]) == 3 and not antialias and mode != "bicubic" else 2)
    if mode == "linear":
        mode = _LINEAR_NAMES[len(planes.lengths)]
    source, restoring = _view(planes)
    x = quantized(source, planes.source, quant) if quant else f"tensor({source})"
    yield Call(
        "quantized" if quant else "interpolate",
        feed=f"x = {x}" + ".movedim(-1, 1)" * bool(restoring),
        run=f"y = F.interpolate(x, {_sizing(planes)}, mode={mode!r}{flags}{', antialias=True' * antialias})",
        fetch=restoring or "y = numpy(y)",
    )


def _mode(planes: Planes) -> tuple[str, str, bool]:
    """Where nothing shrinks, both tables hold; the one that the case asks for comes first."""
    asked: bool = planes.spec["antialias"]
    for antialias in (asked,) if planes.shrinks else (asked, not asked):
        for (mode, flags), convention in (ANTIALIASED if antialias else PLAIN).items():
            if not planes.means(convention) or (flags and antialias and not asked):
                continue
            if antialias and flags and planes.shrinks:
                raise Unsupported("does not say how wide its antialiasing filter is with align_corners")
            return mode, flags, antialias
    raise planes.declined()


def _sizing(planes: Planes) -> str:
    spec = planes.spec
    if not spec["scale"] or not planes.floored:
        return f"size={planes.require_size()}"
    recompute = ", recompute_scale_factor=True" * ("scale_from" in spec)
    return f"scale_factor={planes.arranged(spec['scale'], 1.0)}{recompute}"


def _view(planes: Planes) -> tuple[str, str]:
    """Source for the array to feed; and, if that is a channels-last stack, for fetching the result."""
    spec = planes.spec
    if (
        spec["layout"] == "NCHW"
        and sorted(spec["axes"]) == list(range(2, 2 + len(planes.lengths)))
        and not planes.trail
    ):
        return "x0", ""
    return planes.stacked(), "y = numpy(y.movedim(1, -1))" + planes.restoring()

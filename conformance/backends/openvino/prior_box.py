"""Prior-box as PriorBox-8, or PriorBoxClustered-1 for explicit sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from conformance.api import Spec, Unsupported
from conformance.backends.openvino.model import Model
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.common import composed_priors as _composed_priors
from conformance.formats.common.one_type import require_one_type

_LISTS = ("min_size", "max_size", "aspect_ratio", "fixed_size", "fixed_ratio", "density")


def calls(spec: Spec, inputs: Sequence[Array]) -> Iterator[Call]:
    require_one_type(spec, _composed_priors.KEYS)
    if spec["dtype"] != "float32" or not spec["normalized_bbox"]:
        raise Unsupported("its boxes are normalized float32")
    if len(spec["offset_h"]) > 1 or spec["offset_h"] != spec["offset_w"] or spec["offset_h"][0] < 0:
        raise Unsupported("has one offset for both axes, which is not negative")
    attributes = {
        "offset": float(spec["offset_h"][0]),
        "clip": spec["clip"],
        "variance": _floats(spec, "variance"),
    }
    name, own = _clustered(spec) if spec["width"] else _caffe(spec)
    sizes = [f"np.int64({spec[key]})" for key in ("feature", "image")]

    model = Model()
    parameters = [model.parameter([2], "int64", f"ov.Tensor({size})") for size in sizes]
    # With constant shapes, as in any static model, other code computes the boxes at compile time.
    constants = [f"ops.constant({size})" for size in sizes]
    for route, graph, shapes in ((name, model, parameters), (f"{name} folded", Model(), constants)):
        call = graph.call(
            route, f"ops.{name}({', '.join(shapes)}, {attributes | own})", "float32", batched=True
        )
        # It allocates for one fixed ratio, and writes the boxes of all.
        yield replace(call, isolated=len(own.get("fixed_ratio", ())) > 1)


def _caffe(spec: Spec) -> tuple[str, Spec]:
    step_h, step_w = spec["step"] or (0, 0)
    if step_h != step_w:
        raise Unsupported("PriorBox has one step for both axes")
    if not step_h and spec["offset_h"] != [0.5]:
        raise Unsupported("without a step, PriorBox puts boxes at the centres of cells")
    return "prior_box", {
        **{key: _floats(spec, key) for key in _LISTS if spec.get(key)},
        "step": float(step_h),
        "flip": spec["flip"],
        "scale_all_sizes": spec.get("scale_all_sizes", True),
        "min_max_aspect_ratios_order": spec["order"] == "max_first",
    }


def _clustered(spec: Spec) -> tuple[str, Spec]:
    if not spec["offset_h"][0]:
        raise Unsupported("PriorBoxClustered needs a positive offset")
    step_h, step_w = map(float, spec["step"] or (0, 0))
    # The specification's names; those in the Python docstring (widths, step_widths) are never read.
    sizes = {key: _floats(spec, key) for key in ("width", "height")}
    return "prior_box_clustered", {**sizes, "step_h": step_h, "step_w": step_w}


def _floats(spec: Spec, key: str) -> list[float]:
    return [float(number) for number in spec[key]]

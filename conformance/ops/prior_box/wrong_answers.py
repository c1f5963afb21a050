"""Faults of prior-box."""

from dataclasses import replace
from typing import cast

import numpy as np

from conformance.core.op.answer import Answer, FaultModel, require
from conformance.core.tensors import Array
from conformance.reference.prior_box import CORNER_ROUNDOFFS
from conformance.reference.prior_box.boxes import SAME_RATIO, cell_boxes, size_unit
from conformance.reference.prior_box.spec import PriorBoxSpec


def room_for_too_many_offsets(answer: Answer) -> Array:
    """The corners past the last true box are uninitialised, and may hold anything."""
    *leading, length = answer.trial.case.output_shape()
    offsets = len(answer.spec.get("offset_h") or ())
    require(offsets > 2 and answer.output.shape == (*leading, length // offsets * 2 * (offsets - 1)))
    found = ~answer.nowhere()
    boxes = replace(answer, output=answer.output[..., :length])
    found[..., :length] = boxes.passing()
    if answer.trial.earlier and not answer.spec["step"]:
        found[..., :length] |= first_step_kept(boxes)  # The layer that has the one fault has the other.
    variances = answer.output[:, 1]
    found[:, 1, length:] = variances[:, length:] == np.resize(variances[0, :4], variances[0, length:].shape)
    return found


def centres_accumulated(answer: Answer) -> Array:
    spec = answer.spec
    require(answer.judgement.violation == "values" and len(spec["offset_w"]) == 1 and spec["normalized_bbox"])
    (rows, columns), width = spec["feature"], spec["image"][1]
    step = spec["step"][1] * size_unit(cast(PriorBoxSpec, spec)) if spec["step"] else width / columns
    terms = np.array([spec["offset_w"][0], *[1] * (columns - 1)]) * step
    drift = (np.cumsum(terms.astype(np.float32)) - np.cumsum(terms)) / width
    corners = answer.to_case(clip=False).accepted.exact.copy()
    corners.reshape(2, rows, columns, -1, 2)[0, ..., 0] += drift[:, None]
    reach = CORNER_ROUNDOFFS * 2.0**-24 * np.maximum(np.abs(corners), 1)
    if spec["clip"]:
        corners[:, 0] = corners[:, 0].clip(0, 1)
    return answer.is_near(corners, reach)


def first_step_kept(answer: Answer) -> Array:
    require(answer.trial.earlier)
    first = answer.trial.earlier[0].spec
    step = [length / cells for length, cells in zip(first["image"], first["feature"], strict=True)]
    return answer.to_case(step=step).passing()


def repeated_ratios_kept(answer: Answer) -> Array:
    """Every listed ratio but 1 gets its boxes, even if an earlier one gave the same."""
    spec = answer.spec
    require(spec["min_size"] and (spec["order"] == "max_first" or not spec["max_size"]))
    ratios = [ratio for ratio in spec["aspect_ratio"] if abs(ratio - 1) >= SAME_RATIO]
    boxes = []
    for index, size in enumerate(spec["min_size"]):
        one_size = cast(PriorBoxSpec, spec | {"min_size": [size], "max_size": [], "aspect_ratio": []})
        boxes += cell_boxes(one_size | {"max_size": spec["max_size"][index : index + 1]})
        for ratio in ratios:
            boxes += cell_boxes(one_size | {"aspect_ratio": [ratio]})[1:]
    unset = dict.fromkeys(("min_size", "max_size", "aspect_ratio", "flip", "order"))
    listed = answer.to_case(width=[box.width for box in boxes], height=[box.height for box in boxes], **unset)
    return listed.passing()


MODELS: list[FaultModel] = [
    repeated_ratios_kept,
    room_for_too_many_offsets,
    centres_accumulated,
    first_step_kept,
]

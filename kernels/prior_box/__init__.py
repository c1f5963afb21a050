"""Plans a prior-box: the host lists the boxes of one cell, and the kernel lays them over the map."""

import math

import numpy as np

from ..convert import convert
from ..devices import Device
from ..elements import ELEMENTS, FLOAT32, FLOAT64
from ..plans import Plan, Spec, ceil_div
from .cell import boxes

LEAST_BOXES_PER_ITEM = 4096


def plan(device: Device, spec: Spec) -> Plan:
    own, result = ELEMENTS[spec["dtype"]], ELEMENTS[spec.get("output_dtype", spec["dtype"])]
    real = FLOAT64 if own is FLOAT64 else FLOAT32
    (rows, columns), (height, width) = spec["feature"], spec["image"]
    step_y, step_x = height / rows, width / columns
    if spec["step"]:
        unit = 1 if spec.get("scale_all_sizes", True) else height
        step_y, step_x = spec["step"][0] * unit, spec["step"][1] * unit

    normalized = spec["normalized_bbox"]
    pixel = np.array([1 / width, 1 / height] * 2 if normalized else [1.0] * 4)
    reaches = (np.array(boxes(spec)) - ([0] * 4 if normalized else [0, 0, 1, 1])) * pixel
    offsets = [[x, y, x, y] for x, y in zip(spec["offset_w"], spec["offset_h"], strict=True)]
    per_cell = len(reaches) * len(offsets)
    low, high = [-math.inf] * 4, [math.inf] * 4
    if spec.get("fixed_size"):
        low[:2], high[2:] = [0, 0], [1, 1]
    if spec["clip"]:
        low, high = [0] * 4, [1] * 4
    shared = [[step_x, step_y] * 2 * pixel, low, high, (spec["variance"] * 4)[:4]]

    made = Plan(device)
    count = rows * columns * per_cell
    corners = made.tensor(real, (1, 2, 4 * count))
    cells = 1 if device.lanes == 1 else made.share(rows * columns, ceil_div(LEAST_BOXES_PER_ITEM, per_cell))
    made.launch(
        "prior_box", ("prior_box/prior_box.cl",), {"LANES": device.lanes, "REAL": real.c_type},
        count if device.lanes == 1 else ceil_div(rows * columns, cells),
        corners.buffer, made.table(shared, real.host),
        made.table(np.tile(offsets, (len(reaches), 1)), real.host),
        made.table(np.repeat(reaches, len(offsets), axis=0), real.host),
        rows * columns, columns, per_cell, cells,
    )  # fmt: skip
    made.output = convert(made, convert(made, corners, own), result)
    return made

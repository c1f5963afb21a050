"""A plug-in with options and a declared precision: bilinear resize with 8-bit weights.

conformance run --backend examples/numpy_chip.py:FixedPointChip --op resize
"""

import numpy as np

from conformance import Unsupported

CLAIM = {
    "op": "resize",
    "mode": "linear",
    "dtype": "float32",
    "coordinates": "half_pixel",
    "border": "replicate",
    "antialias": False,
    "aspect": "stretch",
    "scale": None,
}
KEYS = {
    *CLAIM,
    "name",
    "layout",
    "inputs",
    "size",
    "axes",
    "roi",
    "rounding",
    "border_value",
    "cubic_a",
    "lobes",
}


class FixedPointChip:
    name = "fixed-point-chip"
    version = "1.0"

    def __init__(self, bits=8, centre=0.5):
        """`centre=0` plants the classic fault: pixel corners in place of pixel centres."""
        self.levels, self.centre = 2 ** int(bits), float(centre)
        self.declared_precision = {"weight_bits": int(bits)}

    def run(self, case, inputs):
        spec = case.to_dict()
        if any(spec.get(key) != value for key, value in CLAIM.items()) or spec.keys() - KEYS:
            raise Unsupported("only half-pixel linear resize of float32 to a given size")
        channels_last = spec["layout"] == "NHWC" and inputs[0].ndim > 2
        image = np.moveaxis(inputs[0], -1, 1) if channels_last else inputs[0]
        for axis, length in zip(spec["axes"], spec["size"], strict=True):
            image = self.resize_axis(image, axis, length)
        return np.moveaxis(image, 1, -1) if channels_last else image

    def resize_axis(self, image, axis, length):
        rows = np.moveaxis(image, axis, -1)
        source = (np.arange(length) + self.centre) * rows.shape[-1] / length - self.centre
        left = np.floor(source).astype(int)
        weight = (np.rint((source - left) * self.levels) / self.levels).astype(np.float32)
        first, second = (rows.take(index, axis=-1, mode="clip") for index in (left, left + 1))
        return np.moveaxis(first * (1 - weight) + second * weight, -1, axis)

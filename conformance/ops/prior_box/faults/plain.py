"""A correct prior-box backend in small steps, so that a fault can replace any one of them."""

from itertools import product
from typing import Any

import numpy as np

from conformance.api import CaseView, Spec, Unsupported
from conformance.core.tensors import Array, numpy_dtype

Box = tuple[Any, Any, Any, Any]
"""Width, height, and how far the centre moves in x and y."""
Y, X = 0, 1


class PlainPriorBox:
    """Computes in float32, or in float64 when that is the case's type."""

    name = "plain-prior-box"

    def run(self, case: CaseView, inputs: list[Array]) -> Array:
        if case.op != "prior_box":
            raise Unsupported("prior_box only")
        self.spec = spec = self.read(case.to_dict())
        self.real: Any = np.float64 if spec["dtype"] == "float64" else np.float32
        self.relative = not spec.get("scale_all_sizes", True)
        corners = self.clip(self.scale(self.corners(self.boxes())))
        corners = self.arrange(corners).reshape(-1, 4)
        output = np.stack([corners, self.variances(len(corners))]).reshape(1, 2, -1)
        return self.store(output).astype(numpy_dtype(spec.get("output_dtype") or spec["dtype"]))

    def read(self, spec: Spec) -> Spec:
        return spec

    def is_listed(self, ratio: float, listed: list[float]) -> bool:
        return any(abs(ratio - other) < 1e-6 for other in [1, *listed])

    def ratios(self) -> list[float]:
        listed: list[float] = []
        for ratio in self.spec["aspect_ratio"]:
            if not self.is_listed(ratio, listed):
                listed += [ratio, 1 / ratio][: 1 + self.spec["flip"]]
        return listed

    def box(self, size: Any, ratio: float = 1) -> Box:
        root = np.sqrt(self.real(ratio))
        return self.real(size) * root, self.real(size) / root, 0, 0

    def large_side(self, small: float, large: float) -> Any:
        return np.sqrt(self.real(small) * self.real(large))

    def boxes_of_size(self, index: int) -> list[Box]:
        size, limits = self.spec["min_size"][index], self.spec["max_size"]
        large = [self.box(self.large_side(size, limits[index]))] if limits else []
        stretched = [self.box(size, ratio) for ratio in self.ratios()]
        return [
            self.box(size),
            *(stretched + large if self.spec["order"] == "ratios_first" else large + stretched),
        ]

    def relative_unit(self) -> Any:
        return self.real(self.spec["image"][Y])

    def relative_boxes(self, sizes: list[Any]) -> list[Box]:
        return [self.box(size) for size in sizes] + [self.box(sizes[0], ratio) for ratio in self.ratios()]

    def dense_shifts(self, size: int, density: int) -> list[tuple[float, float]]:
        """As (x, y)."""
        shift = size // density
        moves = [shift / 2 + place * shift - size // 2 for place in range(density)]
        return [(x, y) for y, x in product(moves, moves)]

    def boxes(self) -> list[Box]:
        spec = self.spec
        if spec["width"]:
            return [
                (width, height, 0, 0) for width, height in zip(spec["width"], spec["height"], strict=True)
            ]
        if "fixed_size" in spec:
            return [
                (*self.box(size, ratio)[:2], *shift)
                for size, density in zip(spec["fixed_size"], spec["density"], strict=True)
                for ratio in spec.get("fixed_ratio", [1, *self.ratios()])
                for shift in self.dense_shifts(size, density)
            ]
        if self.relative:
            return self.relative_boxes([size * self.relative_unit() for size in spec["min_size"]])
        return [box for index in range(len(spec["min_size"])) for box in self.boxes_of_size(index)]

    def step(self, axis: int) -> Any:
        if not self.spec["step"]:
            return self.real(self.spec["image"][axis]) / self.spec["feature"][axis]
        return self.real(self.spec["step"][axis]) * (self.relative_unit() if self.relative else 1)

    def offsets(self, axis: int) -> Array:
        return np.array(self.spec["offset_w" if axis == X else "offset_h"], self.real)

    def centres(self, axis: int) -> Array:
        """By cell and offset."""
        cells = np.arange(self.spec["feature"][axis], dtype=self.real)
        return np.asarray((cells[:, None] + self.offsets(axis)) * self.step(axis))

    def corners(self, boxes: list[Box]) -> Array:
        """In pixels, by row, column, box, offset and corner."""
        width, height, move_x, move_y = np.array(boxes, self.real).T[..., None]
        x, y = self.centres(X)[None, :, None] + move_x, self.centres(Y)[:, None, None] + move_y
        return np.stack(np.broadcast_arrays(x - width / 2, y - height / 2, x + width / 2, y + height / 2), -1)

    def scale(self, corners: Array) -> Array:
        if not self.spec["normalized_bbox"]:
            return np.asarray(corners - np.array([0, 0, 1, 1], self.real))
        return np.asarray(corners / np.array(self.spec["image"][::-1] * 2, self.real))

    def inside(self, corners: Array) -> Array:
        return np.concatenate([np.maximum(corners[..., :2], 0), np.minimum(corners[..., 2:], 1)], -1)

    def clip(self, corners: Array) -> Array:
        corners = self.inside(corners) if "fixed_size" in self.spec else corners
        return corners.clip(0, 1) if self.spec["clip"] else corners

    def arrange(self, corners: Array) -> Array:
        return corners

    def variances(self, count: int) -> Array:
        return np.broadcast_to(np.array(self.spec["variance"], self.real), (count, 4)).copy()

    def store(self, output: Array) -> Array:
        return output.astype(numpy_dtype(self.spec["dtype"]))

"""Random choices that the ops share. They lean to the usual, which frameworks have calls for."""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np

from conformance.core.schema.fills import FILLS
from conformance.core.schema.inputs import QUANTIZABLE
from conformance.core.tensors import DTYPES, FLOATS

Item = TypeVar("Item")
Entry = dict[str, Any]


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def mostly(self, usual: Sequence[Item], others: Sequence[Item], probability: float = 0.7) -> Item:
        return self.choice(usual if self.chance(probability) else others)

    def sometimes(self, probability: float, **choices: Sequence[Any]) -> Entry:
        """Each key, with that probability, set to one of its choices."""
        return {key: self.choice(values) for key, values in choices.items() if self.chance(probability)}

    def length(self, longest: int) -> int:
        """Tiny, beside a vector width, or anything."""
        near_width = self.choice((4, 8, 16, 32, 64, 128, 256)) + self.randint(-1, 1)
        length = self.choice((self.randint(1, 4), self.randint(1, 12), near_width, self.randint(1, longest)))
        return length if length <= longest else self.randint(1, longest)

    def decimal(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), self.choice((0, 1, 2, 2, 5)))

    def dtype(self) -> str:
        return self.mostly(("float32", "float32", "uint8"), DTYPES, 0.5)

    def quant(self, dtype: str) -> Entry:
        limits = np.iinfo(dtype)
        inside = self.randint(limits.min, limits.max) if limits.bits == 8 else 0
        scale = self.choice((2.0 ** self.randint(-8, 1), round(10 ** self.uniform(-3, 0.5), 6)))
        return {"scale": scale, "zero_point": self.mostly((0, inside, inside), (-10, 300), 0.95)}

    def tensor(self, shape: Sequence[int], dtype: str, quantized: bool) -> Entry:
        fill = self.mostly(["random"], list(FILLS), 0.5)
        entry: Entry = {"shape": list(shape), "fill": fill}
        if fill not in ("wide", "special", "divisor") and dtype != "bool" and self.chance(0.4):
            reach = self.choice((1, 7, 100, 1000 if dtype in FLOATS else 127))
            entry["range"] = [0 if dtype.startswith("u") else self.choice((0, -reach)), reach]
        return entry | ({"quant": self.quant(dtype)} if quantized else {})

    def types(self) -> tuple[Entry, bool]:
        """The keys for types and layout, and whether the inputs are quantized."""
        quantized = self.chance(0.15)
        dtype = self.choice(QUANTIZABLE) if quantized else self.dtype()
        entry = {"dtype": dtype, "layout": self.choice(("NCHW", "NHWC"))}
        entry |= self.sometimes(0.08, output_dtype=(*QUANTIZABLE, "float32") if quantized else DTYPES)
        result = entry.get("output_dtype", dtype)
        requantized = quantized and result in QUANTIZABLE and self.chance(0.6)
        return entry | ({"output_quant": self.quant(result)} if requantized else {}), quantized

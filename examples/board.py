"""Stands for a board: computes the exported float32 sums, and declines the rest. Needs only NumPy."""

import json
import sys
from pathlib import Path

import numpy as np

for description in Path(sys.argv[1]).glob("*/case.json"):
    folder, vector = description.parent, json.loads(description.read_text(encoding="utf-8"))
    case = vector["case"]
    plain_sum = {"operation": "sum", "dtype": "float32", "coeff": None, "channels": "same"}
    other_keys = case.keys() - {*plain_sum, "name", "op", "layout", "inputs", "overflow", "nan"}
    if other_keys or any(case.get(key) != value for key, value in plain_sum.items()):
        (folder / "unsupported.txt").write_text("only plain float32 sums")
        continue
    inputs = [np.fromfile(folder / x["file"], x["dtype"]).reshape(x["shape"]) for x in vector["inputs"]]
    sum(x.astype(np.float32) for x in inputs).tofile(folder / "output.bin")

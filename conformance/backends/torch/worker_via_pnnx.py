"""Converts with pnnx.export.

A file is JSON: ncnn's .param, its .bin, and the batch axis that pnnx's script gives each input and output.
"""

import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pnnx

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.torch.worker_module import module_of
    from conformance.backends.torch.worker_prelude import tensor


def convert(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> bytes:
    # pnnx leaves open the lengths in which a second example differs from the first.
    others = [
        np.ones([length + 2 * (axis in axes) for axis, length in enumerate(example.shape)], example.dtype)
        for example, axes in zip(examples, open_axes, strict=True)
    ]
    inputs2 = tuple(map(tensor, others)) if any(open_axes) else None
    with tempfile.TemporaryDirectory() as folder:
        traced = str(Path(folder, "model.pt"))
        # Its last step imports the model as Python, which is not valid if an operation is unknown to it.
        with suppress(SyntaxError, FileNotFoundError):
            pnnx.export(module_of(function), traced, tuple(map(tensor, examples)), inputs2, check_trace=False)
        if not Path(folder, "model_ncnn.py").exists():
            raise ValueError("pnnx ends without writing a model")
        script = Path(folder, "model_ncnn.py").read_text()
        if script.count("ex.input(") != len(examples):
            raise ValueError("pnnx removes the call, which leaves no net to run")
        net = {
            "param": Path(folder, "model.ncnn.param").read_text(),
            "bin": Path(folder, "model.ncnn.bin").read_bytes().hex(),
            "batch_axes": dict(re.findall(r"\b((?:in|out)\d+)\.numpy\(\)?,? ?batch_index=(\d+)", script)),
        }
    return json.dumps(net).encode()

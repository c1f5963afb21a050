"""Runs a user's .param file, with the .bin file beside it, in a net with the default options.

Arrays have ncnn's own axes, so there is no batch.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import ncnn

from conformance.core.file_job import FileJob, Inference

if TYPE_CHECKING:
    import numpy as np

    from conformance.backends.ncnn.worker_prelude import check

suffixes = [".param"]
FOR_SPEED = (
    "use_packing_layout",
    "use_winograd_convolution",
    "use_fp16_packed",
    "use_fp16_storage",
    "use_fp16_arithmetic",
    "use_bf16_storage",
)


def load_file(job: FileJob) -> Inference:
    net = ncnn.Net()
    for option in FOR_SPEED if job.as_written else ():
        setattr(net.opt, option, False)
    check(net.load_param(job.path), "load_param")
    check(net.load_model(str(Path(job.path).with_suffix(".bin"))), "load_model")

    def extracted(names: list[str], given: dict[str, Any]) -> dict[str, Any]:
        found = {}
        with net.create_extractor() as extractor:
            # In light mode a blob is freed once it is read, and an input cannot be made again.
            extractor.set_light_mode(not job.wanted)
            for name, array in given.items():
                check(extractor.input(name, ncnn.Mat(array).clone()), f"input {name}")
            for name in names:
                status, blob = extractor.extract(name)
                check(status, f"extract {name}")
                found[name] = np.array(blob)
        return found

    def infer() -> dict[str, Any]:
        names = job.wanted or net.output_names()
        found = extracted([name for name in names if name not in job.replaced], job.feeds | job.replaced)
        # A blob that is given is not computed, so each takes an extractor of its own.
        for name in job.replaced.keys() & set(names):
            others = {other: array for other, array in job.replaced.items() if other != name}
            found |= extracted([name], job.feeds | others)
        return found

    return infer

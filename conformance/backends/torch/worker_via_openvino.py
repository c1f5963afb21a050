"""Converts with openvino.convert_model. A file is the IR's .xml and its .bin, with a zero byte between."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    import openvino as ov

    from conformance.backends.openvino.worker_prelude import core
    from conformance.backends.torch.worker_module import module_of
    from conformance.backends.torch.worker_prelude import tensor


def convert(function: Any, examples: list[np.ndarray], open_axes: list[list[int]]) -> bytes:
    shapes = [
        ov.PartialShape([-1 if axis in axes else length for axis, length in enumerate(example.shape)])
        for example, axes in zip(examples, open_axes, strict=True)
    ]
    try:
        model = ov.convert_model(
            module_of(function), example_input=tuple(map(tensor, examples)), input=shapes
        )
    except ov.frontend.OpConversionFailure as error:
        # The summary names the operations, after lines about OpenVINO's own source.
        raise ValueError(" ".join(str(error).rpartition("Summary:")[2].split())) from None
    return file_of(model)


def file_of(model: ov.Model) -> bytes:
    """The weights keep their type, as when the converted model is compiled without being saved."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.xml")
        ov.save_model(model, path, compress_to_fp16=False)
        return path.read_bytes() + b"\0" + path.with_suffix(".bin").read_bytes()


def split(file: bytes, counts: list[int]) -> list[bytes]:
    graph, _, weights = file.partition(b"\0")
    whole, files = core.read_model(graph, weights), []
    parameters = iter(whole.get_parameters())
    for result, count in zip(whole.get_results(), counts, strict=True):
        part = ov.Model([result], [next(parameters) for _ in range(count)], "call").clone()
        # The converter's names count all the calls of the batch.
        names = {node: f"x{position}" for position, node in enumerate(part.get_parameters())}
        for position, node in enumerate(part.get_ordered_ops()):
            node.set_friendly_name(names.get(node, f"{node.get_type_name()}_{position}"))
            for port in node.outputs():
                port.get_tensor().set_names(set())
        files.append(file_of(part))
    return files

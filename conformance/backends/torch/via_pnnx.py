"""The eager call through pnnx, and then on ncnn."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from conformance.api import Spec, Unsupported
from conformance.backends import _paths, ncnn
from conformance.backends._paths.converter import Converter
from conformance.backends.adapter import worker_source
from conformance.backends.torch.paths import TORCH, unquantized
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.nodes import Reading
from conformance.formats.request import ScanRequest


class TorchViaPnnx(Converter):
    framework = TORCH
    runtime = "ncnn"
    install = 'pip install "vision-op-conformance[torch,pnnx,ncnn]", or make backends'
    modules = (*TORCH.adapter.modules, "pnnx", *ncnn.ADAPTER.modules)
    declined_by = TORCH.adapter.declined_by
    refusals = (*TORCH.adapter.refusals, "convert numpy.ndarray to ncnn.Mat only dims")
    batch_size = 64

    def converter_source(self) -> str:
        files = ("worker_module.py", "worker_via_pnnx.py", "worker_via_pnnx_split.py")
        return "\n".join(worker_source(__package__, file) for file in files)

    def runtime_source(self) -> str:
        return "\n".join(
            [ncnn.ADAPTER({}).prelude(), worker_source(__package__, "worker_via_pnnx_runtime.py")]
        )

    def probe(self) -> str:
        return "\n".join(
            [
                super().probe(),
                worker_source(_paths.__name__, "worker_versions.py"),
                "about['converter'] = versions_of(('pnnx',))",
                "about['runtime_version'] = ncnn.__version__",
            ]
        )

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        if {spec["dtype"], *(tensor.get("dtype", "float32") for tensor in spec["inputs"])} != {"float32"}:
            raise Unsupported("ncnn's nets take and return float32")
        if not all(tensor["shape"] or "constant" in tensor for tensor in spec["inputs"]):
            raise Unsupported("pnnx.export takes no input of rank 0")
        if spec["op"] == "resize" and _keeps_its_lengths(spec):
            raise Unsupported("pnnx removes a resize that keeps its lengths, which leaves no net to run")
        return unquantized(super().eager_calls(spec, inputs))

    def read(self, file: bytes, operands: Sequence[Array], folder: Path) -> Reading:
        from conformance.formats.ncnn.reading.model import read

        net = json.loads(file)
        path = folder / "model.param"
        path.write_text(net["param"])
        path.with_suffix(".bin").write_bytes(bytes.fromhex(net["bin"]))
        # The reader puts a batch in front of every shape. A blob that pnnx gives none has a batch of 1.
        batch = [] if net["batch_axes"]["in0"] == "0" else [1]
        shapes = {f"in{position}": [*batch, *x.shape] for position, x in enumerate(operands)}
        reading = read(ScanRequest(str(path), shapes, cannot_run="it is under test"), before_run=lambda: None)
        reading.others -= len(operands)  # The Input layers.
        for entry in (node.entry for node in reading.nodes if node.entry and node.entry["op"] == "eltwise"):
            for tensor in entry["inputs"]:
                tensor["shape"] = tensor["shape"][len(batch) :]
        return reading


def _keeps_its_lengths(spec: Spec) -> bool:
    lengths = [spec["inputs"][0]["shape"][axis] for axis in spec["axes"]]
    scaled = [int(length * scale) for length, scale in zip(lengths, spec["scale"] or (), strict=False)]
    return bool(lengths == (spec["size"] or scaled))


ADAPTER = TorchViaPnnx

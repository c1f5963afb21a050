"""The eager call through openvino.convert_model, and then on OpenVINO's CPU plugin."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from conformance.api import Spec
from conformance.backends import openvino
from conformance.backends._paths.adapter import SUBSET_OPTION
from conformance.backends._paths.converter import Converter
from conformance.backends.adapter import worker_source
from conformance.backends.torch.paths import TORCH, unquantized
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.nodes import Reading
from conformance.formats.request import ScanRequest

_OPENVINO = openvino.ADAPTER({})


class TorchViaOpenVino(Converter):
    framework = TORCH
    runtime = "openvino"
    install = 'pip install "vision-op-conformance[torch,openvino]", or make backends'
    modules = (*TORCH.adapter.modules, *_OPENVINO.modules)
    declined_by = TORCH.adapter.declined_by
    refusals = (*TORCH.adapter.refusals, *_OPENVINO.refusals)
    accepts: ClassVar[Mapping[str, str]] = SUBSET_OPTION
    batch_size = 16
    cases_per_kind = 1
    named_cases = (
        "decimal-divisors",
        "python-number/*",
        "special-pairs/*/float32",
        "scale/*/scale:1.5x0.8/nchw",
        "geometry/*/to-one/nchw",
    )

    def environment(self) -> Mapping[str, str]:
        return {**super().environment(), **_OPENVINO.environment()}

    def converter_source(self) -> str:
        files = ("worker_module.py", "worker_via_openvino.py")
        return "\n".join([_OPENVINO.prelude(), *(worker_source(__package__, file) for file in files)])

    def runtime_source(self) -> str:
        tensors = worker_source(openvino.__name__, "worker_importers.py")
        loader = worker_source(__package__, "worker_via_openvino_runtime.py")
        return "\n".join([tensors, loader])

    def probe(self) -> str:
        runtime = "about['runtime_version'] = ov.__version__.partition('-')[0]"
        return "\n".join([super().probe(), runtime, "about['converter'] = f'openvino {ov.__version__}'"])

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return unquantized(super().eager_calls(spec, inputs))

    def read(self, file: bytes, operands: Sequence[Array], folder: Path) -> Reading:
        from conformance.formats.openvino.reading.model import read

        graph, _, weights = file.partition(b"\0")
        path = folder / "model.xml"
        path.write_bytes(graph)
        path.with_suffix(".bin").write_bytes(weights)
        shapes = {f"x{position}": list(x.shape) for position, x in enumerate(operands)}
        return read(ScanRequest(str(path), shapes, cannot_run="it is under test"), before_run=lambda: None)


ADAPTER = TorchViaOpenVino

"""PyTorch, on the CPU or on any device that it can be given."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from conformance.api import Spec
from conformance.backends.adapter import Adapter, worker_source
from conformance.backends.torch import eltwise, prior_box, resize
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.prior_box.spec import PriorBoxSpec
from conformance.reference.resize.spec import ResizeSpec


class Torch(Adapter):
    install = "pip install torch"
    modules = ("torch",)
    takes_views = True
    accepts: ClassVar[Mapping[str, str]] = {
        "device": "a torch device, such as cuda or xpu:1 (cpu)",
        "import": "the module that registers the device",
    }
    declined_by = ("NotImplementedError",)
    # Older versions report a type that an op has no kernel for as a RuntimeError.
    # So does the mean that stands in for pooling to one pixel.
    refusals = (
        "\" not implemented for '",
        "mean(): could not infer output dtype",
        # The quantized sum on CUDA takes only int8 of one shape, and only the shapes that cuDNN does.
        "expected scalar type Char but found QUInt8",
        "Quantized cudnn add currently expects",
        "Unable to find an engine to execute this computation",
    )

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        self.device, self.extension = str(options.get("device", "cpu")), str(options.get("import", ""))
        if not re.fullmatch(r"[A-Za-z_]\w*(:\d+)?", self.device, re.ASCII):
            raise UserError(f"torch: device {self.device!r} is not a name such as cuda or cuda:1")
        if self.extension and not all(map(str.isidentifier, self.extension.split("."))):
            raise UserError(f"torch: import {self.extension!r} is not the name of a module")
        self.on_cpu = self.device.partition(":")[0] == "cpu"

    def prelude(self) -> str:
        parts = [worker_source(__package__, "worker_prelude.py"), ""]
        if self.extension:
            parts.append(f"import {self.extension}")
        if self.on_cpu:
            parts.append("device = torch.device('cpu')")
        else:
            parts += [f"device_name = {self.device!r}", worker_source(__package__, "worker_device.py")]
        return "\n".join(parts)

    def probe(self) -> str:
        return worker_source(__package__, "worker_probe.py")

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        calls = super().calls(spec, inputs)
        return calls if self.on_cpu else map(kept_on_device, calls)

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return resize.calls(spec, self.about["lanczos"])

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return eltwise.calls(spec, inputs)

    def prior_box(self, spec: PriorBoxSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return [prior_box.PRIORS.call(spec)]


def kept_on_device(call: Call) -> Call:
    """Changes the call so that it is declined if it falls back to the CPU.

    `fetch` makes the call again under the profiler, so that a benchmark of `run` does not time the profiler.
    """
    watched = "".join(f"    {line}\n" for line in call.run.splitlines())
    return replace(
        call,
        run=f"{call.run}\nsynchronize()",
        fetch=f"with watching() as watch:\n{watched}require_device(watch, y)\n{call.fetch}",
        shown=call.text,
    )


ADAPTER = Torch

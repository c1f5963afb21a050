"""Our own kernels, on an OpenCL device."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from conformance.api import Spec
from conformance.backends.adapter import Adapter
from conformance.core.call import Call
from conformance.core.tensors import Array

_PRELUDE = """
from conformance import kernels
device = kernels.open_device({choice!r}, {shape!r})
"""
_FETCH = """\
y = plan.download()
if plan.output.element.name == "bfloat16":
    import ml_dtypes
    y = y.view(ml_dtypes.bfloat16)"""
_PROBE = """
from importlib.metadata import version
about = {
    "version": version("vision-op-conformance"),
    "device": device.name,
    "driver": device.handle.driver_version,
    "launch_shape": device.shape,
}
"""


class OpenCL(Adapter):
    install = "pip install pyopencl"
    modules = ("pyopencl",)
    accepts: ClassVar = {
        "device": "an index or part of a name, from `conformance devices`",
        "shape": "the launch shape, cpu or gpu; by default the one that suits the device",
    }
    declined_by = ("NeedsDoubles", "TooLarge")

    def prelude(self) -> str:
        choice, shape = (str(self.options[key]) if key in self.options else None for key in self.accepts)
        return _PRELUDE.format(choice=choice, shape=shape)

    def probe(self) -> str:
        return _PROBE

    def _planned(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        planned = {key: value for key, value in spec.items() if key not in ("name", "before")}
        yield Call(
            "kernels",
            build=f"plan = kernels.plan(device, {planned!r})",
            feed=f"plan.upload([{', '.join(f'x{position}' for position in range(len(inputs)))}])",
            run="plan.run()",
            fetch=_FETCH,
            shown="kernels.plan(device, case).run()",
        )

    resize = eltwise = prior_box = _planned


ADAPTER = OpenCL

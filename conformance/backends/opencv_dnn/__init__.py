"""OpenCV's DNN module: its Resize, PriorBox and Eltwise layers, and its ONNX importer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from conformance.api import Spec, Unsupported
from conformance.backends.adapter import Adapter
from conformance.backends.opencv import IMPORT, INSTALL
from conformance.backends.opencv.limits import PROBE
from conformance.backends.opencv_dnn import importer, layers, targets
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.core.tensors import Array

_TARGETS = {"cpu": targets.CPU, "opencl": targets.OPENCL, "cuda": targets.CUDA}
_OPENCL_VARIABLES = {"device": "OPENCV_OPENCL_DEVICE", "driver": "OCL_ICD_VENDORS"}


class OpenCvDnn(Adapter):
    install = INSTALL
    modules = ("cv2",)
    accepts = {  # noqa: RUF012
        "target": "cpu (the default), opencl or cuda",
        "device": "the OpenCL device, as OPENCV_OPENCL_DEVICE names it (:ALL:)",
        "driver": "an OpenCL driver that is not registered, such as libpocl.so.2",
    }
    refusals = importer.REFUSALS

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        self.target = str(options.get("target", "cpu")).lower()
        if self.target not in _TARGETS:
            raise UserError(f"opencv-dnn: target is one of {', '.join(_TARGETS)}")
        if options.keys() & _OPENCL_VARIABLES and self.target != "opencl":
            raise UserError("opencv-dnn: device and driver need target=opencl")

    def prelude(self) -> str:
        given = {
            name: str(self.options[key]) for key, name in _OPENCL_VARIABLES.items() if key in self.options
        }
        settings = targets.OPENCL_SETTINGS.format(given)
        return settings * (self.target == "opencl") + IMPORT + _TARGETS[self.target] + importer.PRELUDE

    def probe(self) -> str:
        return PROBE + "about.update(device=device, adds_layers=hasattr(cv2.dnn.Net, 'addLayerToPrev'))"

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return map(self._on_target, super().calls(spec, inputs))

    def resize(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return _either(
            lambda: layers.resize(spec, self.about["adds_layers"]),
            lambda: importer.calls(spec, inputs, self.about),
        )

    def eltwise(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return _either(
            lambda: [layers.eltwise(spec, inputs)], lambda: importer.calls(spec, inputs, self.about)
        )

    def prior_box(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        # The OpenCL kernel for `clip` writes past its buffer.
        return [replace(layers.prior_box(spec), isolated=self.target == "opencl" and spec["clip"])]

    def _on_target(self, call: Call) -> Call:
        if self.target == "cpu":
            return call
        feed = "launched.clear()\n" * (self.target == "opencl") + call.feed
        return replace(call, feed=feed, fetch=f"require_target(net)\n{call.fetch}")


def _either(*sources: Callable[[], list[Call]]) -> list[Call]:
    """The calls of every source that has any."""
    calls, reasons = [], []
    for source in sources:
        try:
            calls += source()
        except Unsupported as reason:
            reasons.append(str(reason))
    if not calls:
        raise Unsupported("; ".join(dict.fromkeys(reasons)))
    return calls


ADAPTER = OpenCvDnn

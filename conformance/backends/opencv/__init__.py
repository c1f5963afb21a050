"""OpenCV's image and array functions: cv2.resize, cv2.add and the like."""

from collections.abc import Iterable, Sequence
from types import MappingProxyType

from conformance.api import Unsupported
from conformance.backends.adapter import Adapter, worker_source
from conformance.backends.opencv import eltwise, resize
from conformance.backends.opencv.limits import PROBE
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.prior_box.spec import PriorBoxSpec
from conformance.reference.resize.spec import ResizeSpec

INSTALL = "pip install opencv-python-headless"
IMPORT = worker_source(__package__, "worker_prelude.py")


class OpenCv(Adapter):
    install = INSTALL
    modules = ("cv2",)
    refusals = ("func != 0 && cn <= 4",)
    # Its manual gives no coordinate rule for `fx` and `fy`.
    open_keys = MappingProxyType({"same_length": "unscaled"})
    takes_views = True

    def prelude(self) -> str:
        return IMPORT

    def probe(self) -> str:
        return PROBE

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return resize.calls(spec, self.about)

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return eltwise.calls(spec, inputs, self.about)

    def prior_box(self, spec: PriorBoxSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        raise Unsupported("OpenCV's PriorBox is a DNN layer: see the backend opencv-dnn")


ADAPTER = OpenCv

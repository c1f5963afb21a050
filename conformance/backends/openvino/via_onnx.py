"""The ONNX models that ONNX Runtime gets, through OpenVINO's ONNX importer."""

from collections.abc import Iterator, Sequence

from conformance.api import Spec, Unsupported
from conformance.backends.openvino.importers import FETCH, RUN, Importer
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.onnx.readings import OPEN_KEYS
from conformance.formats.onnx.writing import models


class OpenVinoViaOnnx(Importer):
    open_keys = OPEN_KEYS
    refusals = (
        "this type of coordinate transformation mode is not supported",
        "If the input type is floating point, then `fmod` attribute must be set to 1",
    )

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterator[Call]:
        native = [model for model in models(spec, inputs) if not model.composed]
        if not native:
            raise Unsupported("ONNX has no one operator for this, and an importer gets no composed model")
        for model in native:
            yield model.call(
                build="request = request_for_file(model, '.onnx')",
                feed=f"set_inputs(request, list({model.feeds_source}.values()))",
                run=RUN,
                fetch=FETCH,
            )


ADAPTER = OpenVinoViaOnnx

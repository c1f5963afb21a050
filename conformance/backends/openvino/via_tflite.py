"""The TFLite models that LiteRT gets, through OpenVINO's TFLite importer."""

from collections.abc import Iterator, Sequence

from conformance.api import Spec, Unsupported
from conformance.backends import litert
from conformance.backends.adapter import worker_source
from conformance.backends.litert import eltwise, resize
from conformance.backends.litert.model import OneNodeModel
from conformance.backends.openvino.importers import FETCH, RUN, Importer
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.resize.spec import ResizeSpec


class OpenVinoViaTflite(Importer):
    install = "pip install openvino ai-edge-litert, or make backends"
    modules = (*Importer.modules, *litert.ADAPTER.modules)
    cases_per_kind = 2
    refusals = ("Unexpected type: ", "No translator found for ")

    def prelude(self) -> str:
        """LiteRT's package holds the schema that the models are written by."""
        return "\n".join([super().prelude(), worker_source(litert.__name__, "worker_prelude.py")])

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterator[Call]:
        if "before" in spec:
            raise Unsupported("a TFLite model of ours has fixed shapes, which only LiteRT resizes")
        if "step_bits" in spec:
            raise Unsupported("a fixed-point step belongs to LiteRT's kernels, and no model asks for one")
        yield from super().calls(spec, inputs)

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterator[Call]:
        yield _call(resize.one_node(spec))

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterator[Call]:
        yield _call(eltwise.one_node(spec, inputs))


def _call(model: OneNodeModel) -> Call:
    return Call(
        model.op,
        build=f"request = request_for_file({model.source}, '.tflite')",
        feed=f"set_inputs(request, [{', '.join(model.fed.values())}])",
        run=RUN,
        fetch=FETCH + model.restoring,
        data=model.data,
        shown=f"{model.op} {model.options}".strip(),
    )


ADAPTER = OpenVinoViaTflite

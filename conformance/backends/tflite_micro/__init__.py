"""TFLite Micro's interpreter, on the int8 models that LiteRT gets."""

from collections.abc import Iterable, Sequence

from conformance.api import Spec, Unsupported
from conformance.backends.adapter import Adapter, worker_source
from conformance.backends.litert import eltwise, resize
from conformance.backends.litert.model import OneNodeModel
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.resize.spec import ResizeSpec


class TFLiteMicro(Adapter):
    install = "pip install tflite-micro ai-edge-litert, or make backends"
    modules = ("tflite_micro", "ai_edge_litert")
    automatic = False

    def prelude(self) -> str:
        building = worker_source("conformance.backends.litert", "worker_prelude.py")
        return f"{building}\n\n{worker_source(__package__, 'worker_prelude.py')}"

    def probe(self) -> str:
        return "about = {'version': tflite_micro.__version__, 'device': 'CPU'}"

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        if spec["dtype"] != "int8" or "quant" not in spec["inputs"][0]:
            raise Unsupported("this backend writes quantized int8 models only")
        if "before" in spec:
            raise Unsupported("a model keeps the shapes that it was written with")
        return super().calls(spec, inputs)

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        if "step_bits" in spec and (spec["step_bits"], spec["mode"]) != (10, "linear"):
            raise Unsupported("its only fixed-point step has 10 bits, in bilinear")
        return [_call(resize.one_node(spec))]

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        return [_call(eltwise.one_node(spec, inputs))]


def _call(model: OneNodeModel) -> Call:
    return Call(
        "interpreter",
        build=f"model = {model.source}\ninterpreter = micro_interpreter(model)",
        feed="\n".join(
            f"interpreter.set_input(np.array({array}, order='C'), {place})"
            for place, array in enumerate(model.fed.values())
        ),
        data=model.data,
        run="interpreter.invoke()",
        fetch=f"y = interpreter.get_output(0){model.restoring}",
        shown=f"{model.op} {model.options}".strip(),
    )


ADAPTER = TFLiteMicro

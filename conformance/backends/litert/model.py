"""A one-node model, and the calls that run it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from conformance.api import Unsupported
from conformance.core.call import Call
from conformance.reference.spec import CaseSpec, Quant

_ZERO_POINTS = {"uint8": range(256), "int8": range(-128, 128), "int16": range(1)}


def tensor(dtype: str, shape: Sequence[int], quant: Quant | None = None, constant: str = "") -> str:
    """Source that describes a tensor of the model; `constant` is source for its values."""
    arguments = [repr(dtype), str(list(shape))]
    if quant:
        if quant["zero_point"] not in _ZERO_POINTS[dtype]:
            raise Unsupported("a zero point lies within its 8-bit type, and is 0 for int16")
        arguments.append(f"quant={quant['scale'], quant['zero_point']}")
    if constant:
        arguments.append(f"constant={constant}")
    return f"tensor({', '.join(arguments)})"


def declared_shape(spec: CaseSpec, shape: Sequence[int]) -> Sequence[int]:
    """Steps of a sequence declare every length as 1, so that they share one model and each resizes it."""
    return [1] * len(shape) if "before" in spec else shape


@dataclass(frozen=True)
class OneNodeModel:
    """The parts of a model, each as Python source."""

    op: str
    inputs: Sequence[str]
    output: str
    options: str
    fed: Mapping[int, str]
    """Source for each input that is not constant, by position."""
    restoring: str = ""
    data: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def source(self) -> str:
        """Source for the bytes of the .tflite file."""
        options = f", schema.{self.options}" if self.options else ""
        return f"one_node_model({self.op!r}, [{', '.join(self.inputs)}], {self.output}{options})"

    def by_default(self) -> Call:
        """The interpreter hands the node to XNNPACK, or runs its built-in kernel if XNNPACK leaves it."""
        return self._call("default", "Interpreter(model_content=model)")

    def without_xnnpack(self) -> Call:
        resolver = "experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES"
        return self._call("builtin", f"Interpreter(model_content=model, {resolver})", "without XNNPACK")

    def by_reference_kernels(self) -> Call:
        resolver = "experimental_op_resolver_type=OpResolverType.BUILTIN_REF"
        call = self._call("reference", f"Interpreter(model_content=model, {resolver})")
        return replace(call, shown=f"{call.shown} with the reference kernels")

    def _call(self, route: str, interpreter: str, setting: str = "") -> Call:
        arrays = ", ".join(f"{position}: {array}" for position, array in self.fed.items())
        return Call(
            route,
            build=f"model = {self.source}\ninterpreter = {interpreter}\ninterpreter.allocate_tensors()",
            feed=f"feed(interpreter, {{{arrays}}})",
            data=self.data,
            run="interpreter.invoke()",
            fetch=f"y = interpreter.get_tensor({len(self.inputs)}){self.restoring}",
            shown=" ".join(filter(None, (self.op, self.options, setting))),
            setting=setting,
        )

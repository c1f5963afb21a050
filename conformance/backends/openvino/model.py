"""Writes the source that builds, compiles and runs a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from conformance.api import Unsupported
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.formats.openvino.operations import TYPES
from conformance.reference.spec import CaseSpec


@dataclass
class ModelSource:
    """The source that builds a model. The model's inputs are the nodes `in0`, `in1`, ..."""

    lines: list[str] = field(default_factory=list)
    feeds: dict[str, str] = field(default_factory=dict)
    data: dict[str, bytes] = field(default_factory=dict)

    def parameter(self, shape: Sequence[int], dtype: str, tensor: str) -> str:
        name = f"in{len(self.lines)}"
        self.lines.append(f"{name} = ops.parameter({list(shape)}, ov.Type.{TYPES[dtype]})")
        self.feeds[name] = tensor
        return name

    def case_input(self, spec: CaseSpec, position: int, x: Array, shape: Sequence[int]) -> str:
        """Adds a node for an input of the case. `before` steps share a model, so their lengths stay open."""
        described, dtype = spec["inputs"][position], x.dtype.name
        if "quant" in described:
            raise Unsupported("has no quantized tensors: its quantized models round through FakeQuantize")
        if not described.get("constant"):
            declared = [-1] * len(shape) if "before" in spec else shape
            return self.parameter(declared, dtype, _tensor(f"x{position}", dtype, shape, x.shape))
        name = f"in{len(self.lines)}"
        self.data[f"bytes{position}"] = x.tobytes()
        tensor = f"ov.Tensor(array{position}, {list(shape)}, ov.Type.{TYPES[dtype]})"
        # The constant keeps no copy, so the array needs a name that outlives it.
        array = f"array{position} = np.frombuffer(bytes{position}, np.uint8).copy()"
        self.lines.append(f"{array}\n{name} = ops.constant({tensor})")
        return name

    def call(self, route: str, node: str, dtype: str, composed: bool = False, batched: bool = False) -> Call:
        output = "request.get_output_tensor().data"
        if dtype == "bfloat16":
            output += ".view(x0.dtype)"  # NumPy has no bfloat16, so OpenVINO labels those bits float16.
        if batched:
            output += "[None]"
        return Call(
            route,
            build="\n".join([*self.lines, f"request = request_for({node}, [{', '.join(self.feeds)}])"]),
            feed=f"request.set_input_tensors(dict(enumerate([{', '.join(self.feeds.values())}])))",
            run="request.infer(share_outputs=True)",
            fetch=f"y = {output}.copy()",
            data=self.data,
            shown=node,
            composed=composed,
        )


def _tensor(array: str, dtype: str, shape: Sequence[int], given: Sequence[int]) -> str:
    if dtype == "bfloat16":
        # This form of Tensor shares the memory, so it needs a packed array, with a name that outlives it.
        packed = f"({array} := np.asarray({array}, order='C'))"
        return f"ov.Tensor({packed}.view(np.uint16), {list(shape)}, ov.Type.bf16)"
    if tuple(shape) != tuple(given):
        return f"ov.Tensor({array}.reshape({tuple(shape)}))"
    return f"ov.Tensor({array})"

"""Eltwise by tf.math and tf.bitwise."""

from collections.abc import Iterator, Sequence

import numpy as np

from conformance.api import Unsupported
from conformance.core.call import Call
from conformance.core.tensors import FLOATS, INTEGERS, SIGNED, Array
from conformance.formats.common.eager import KEYS, Dialect, Expression, require_broadcast, weights
from conformance.formats.common.keys import require_known
from conformance.formats.common.scalars import Scalar, find_scalar
from conformance.reference.eltwise.spec import EltwiseSpec

_NUMBERS = FLOATS + INTEGERS
_BOOL = ("bool",)

# Each function with the types that its op has a CPU kernel for.
FUNCTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "sum": {"math.add": _NUMBERS},
    "sub": {"math.subtract": _NUMBERS},
    "prod": {"math.multiply": _NUMBERS},
    "div": {"math.divide": FLOATS, "truncatediv": INTEGERS},
    "min": {"math.minimum": _NUMBERS},
    "max": {"math.maximum": _NUMBERS},
    "pow": {"math.pow": FLOATS + SIGNED},
    "mod": {"math.floormod": _NUMBERS},
    "fmod": {"truncatemod": ("float32", "float64", "int32", "int64")},
    "floor_div": {"math.floordiv": _NUMBERS},
    "squared_diff": {"math.squared_difference": (*FLOATS, "int32", "int64")},
    "equal": {"math.equal": _NUMBERS + _BOOL},
    "not_equal": {"math.not_equal": _NUMBERS + _BOOL},
    "less": {"math.less": _NUMBERS},
    "less_equal": {"math.less_equal": _NUMBERS},
    "greater": {"math.greater": _NUMBERS},
    "greater_equal": {"math.greater_equal": _NUMBERS},
    "logical_and": {"math.logical_and": _BOOL},
    "logical_or": {"math.logical_or": _BOOL},
    "logical_xor": {"math.logical_xor": _BOOL},
    "bitwise_and": {"bitwise.bitwise_and": INTEGERS},
    "bitwise_or": {"bitwise.bitwise_or": INTEGERS},
    "bitwise_xor": {"bitwise.bitwise_xor": INTEGERS},
    "shift_left": {"bitwise.left_shift": INTEGERS},
    "shift_right": {"bitwise.right_shift": INTEGERS},
}


def _binary(spec: EltwiseSpec) -> str | None:
    functions = FUNCTIONS.get(spec["operation"], {}) if spec["nan"] == "propagate" else {}
    name = next((name for name, types in functions.items() if spec["dtype"] in types), None)
    return f"tf.{name}({{}}, {{}})" if name else None


_DIALECT = Dialect(
    binary=_binary,
    activations={
        "relu": "tf.nn.relu({})",
        "relu6": "tf.nn.relu6({})",
        "clamp": "tf.clip_by_value({}, {}, {})",
    },
    cast="tf.cast({}, tf.{})",
    absolute="tf.math.abs({})",
    round="tf.math.round({})",
)


def calls(spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterator[Call]:
    require_known(spec, KEYS)
    if "quant" in spec["inputs"][0]:
        yield _quantized_sum(spec)
        return
    names = [f"t{position}" for position in range(len(spec["inputs"]))]
    feed = "\n".join(f"{name} = tf.constant(x{position})" for position, name in enumerate(names))
    operands = _DIALECT.converted(spec, names)
    expressions = [_DIALECT.expression(spec, operands)]
    alike = all(tensor["shape"] == spec["inputs"][0]["shape"] for tensor in spec["inputs"])
    if spec["operation"] == "sum" and alike and not weights(spec):
        expressions.append(Expression("add_n", f"tf.math.add_n([{', '.join(operands)}])"))
    for position, expression in enumerate(expressions):
        route, source, composed = _DIALECT.finished(spec, expression)
        composed = composed or operands != names
        yield Call(route, feed=feed, run=f"y = {source}", fetch="y = y.numpy()", composed=composed)
        fed = [name for name, tensor in zip(names, spec["inputs"], strict=True) if "constant" not in tensor]
        if fed != names and position == 0:
            yield _graph(spec, source, fed, composed)
    if (scalar := find_scalar(spec, inputs)) and _binary(spec):
        yield _with_number(spec, scalar, names[scalar.other], operands[scalar.other])


def _with_number(spec: EltwiseSpec, scalar: Scalar, name: str, operand: str) -> Call:
    """TensorFlow converts the number to the tensor's type. `operand` is the tensor `name` in that type."""
    source = scalar.by_operator(spec, operand) or _DIALECT.expression(spec, scalar.beside(operand)).source
    route, source, composed = _DIALECT.finished(spec, Expression("scalar", source, operand != name))
    feed = f"{name} = tf.constant(x{scalar.other})"
    return Call(route, feed=feed, run=f"y = {source}", fetch="y = y.numpy()", composed=composed)


def _graph(spec: EltwiseSpec, source: str, fed: list[str], composed: bool) -> Call:
    """A traced function with its constants inside, where TensorFlow's optimiser can rewrite the op."""
    outside, inside = [], []
    for position, tensor in enumerate(spec["inputs"]):
        line = f"t{position} = tf.constant(x{position})"
        if "constant" in tensor:
            inside.append(f"    {line}")
        else:
            outside.append(line)
    head = ["@tf.function(autograph=False)", f"def graph({', '.join(fed)}):"]
    lines = [*outside, *head, *inside, f"    return {source}"]
    return Call(
        "graph",
        feed="\n".join(lines),
        run=f"y = graph({', '.join(fed)})",
        fetch="y = y.numpy()",
        shown=f"tf.function(lambda {', '.join(fed)}: {source})",
        composed=composed,
    )


def _quantized_sum(spec: EltwiseSpec) -> Call:
    """UniformQuantizedAdd holds codes of any width in qint32, and is told their range."""
    plain_sum = spec["operation"] == "sum" and len(spec["inputs"]) == 2 and not weights(spec)
    if not plain_sum or "activation" in spec or "output_quant" not in spec:
        raise Unsupported("its only eltwise op with a given output quantization is a plain sum of two")
    require_broadcast(spec)
    result = spec.get("output_dtype", spec["dtype"])
    arguments = ["lhs=t0", "rhs=t1"]
    sides = [(tensor["quant"], tensor.get("dtype", spec["dtype"])) for tensor in spec["inputs"]]
    sides.append((spec["output_quant"], result))
    for side, (quant, dtype) in zip(("lhs", "rhs", "output"), sides, strict=True):
        limits = np.iinfo(dtype)
        arguments += [
            f"{side}_scales={quant['scale']}, {side}_zero_points={quant['zero_point']}",
            f"{side}_quantization_min_val={limits.min}, {side}_quantization_max_val={limits.max}",
        ]
    return Call(
        "UniformQuantizedAdd",
        feed="t0, t1 = (tf.bitcast(x.astype(np.int32), tf.qint32) for x in (x0, x1))",
        run=f"y = tf.raw_ops.UniformQuantizedAdd({', '.join(arguments)})",
        fetch=f"y = tf.bitcast(y, tf.int32).numpy().astype(np.{result})",
    )

"""What TensorFlow's paths share."""

from collections.abc import Iterable

from conformance.api import Spec, Unsupported
from conformance.backends._paths.adapter import Framework
from conformance.backends.adapter import worker_source
from conformance.backends.tensorflow import TensorFlow
from conformance.core.call import Call

TENSORFLOW = Framework(
    TensorFlow, to_tensor="tf.constant({})", to_array="np.asarray({})", channel_axis=-1, constants_inside=True
)


def after_tracing(worker_file: str) -> str:
    """The source of a path's worker file, after that of `traced`, which each of them calls."""
    return "\n".join(worker_source(__package__, file) for file in ("worker_traced.py", worker_file))


def traceable(spec: Spec, calls: Iterable[Call]) -> list[Call]:
    """The calls that a path traces. The route `graph` is the route `eager`, traced already."""
    if any("quant" in tensor for tensor in spec["inputs"]):
        raise Unsupported(
            "a path takes no tensor of TensorFlow's quantized types; see via=tflite,quantize=int8"
        )
    return [call for call in calls if call.route != "graph"]

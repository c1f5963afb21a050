"""What torch's paths share."""

from collections.abc import Iterable

from conformance.api import Unsupported
from conformance.backends._paths.adapter import Framework
from conformance.backends.torch import Torch
from conformance.core.call import Call

TORCH = Framework(Torch, to_tensor="tensor({})", to_array="numpy({})", channel_axis=1)


def unquantized(calls: Iterable[Call]) -> list[Call]:
    if plain := [call for call in calls if call.route != "quantized"]:
        return plain
    raise Unsupported("a converted model takes no quantized tensor as its input")

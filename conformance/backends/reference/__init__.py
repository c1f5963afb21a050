"""The reference's own values, rounded to the output type: shows that each range holds its centre."""

from collections.abc import Iterable, Mapping, Sequence

from conformance.api import Spec
from conformance.backends.adapter import Adapter
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.ops import OPS

_PRELUDE = """
from conformance.reference.accepted import FULL_PRECISION
from conformance.core.tensors import to_channels_first, to_layout
"""
_FEED = """
spec = case.to_dict()
shapes = [tensor["shape"] for tensor in spec["inputs"]]
arrays = [to_channels_first(x, spec["layout"]).reshape(shape) for x, shape in zip(inputs, shapes)]
"""


class Reference(Adapter):
    def environment(self) -> Mapping[str, str]:
        return {"OPENBLAS_NUM_THREADS": "1"}

    def prelude(self) -> str:
        return _PRELUDE

    def probe(self) -> str:
        return (
            "from importlib.metadata import version\n"
            "about = {'version': version('vision-op-conformance'), 'device': 'NumPy ' + np.__version__}"
        )

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        reference = OPS[spec["op"]].reference
        yield Call(
            "numpy",
            build=f"from {reference.__module__} import {reference.__name__} as expectation",
            feed=_FEED,
            run="y = expectation(spec, arrays, FULL_PRECISION).at().nominal()",
            fetch="[y] = to_layout([np.asarray(y)], spec['layout'])",
        )


ADAPTER = Reference

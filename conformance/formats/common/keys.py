"""Declines what an adapter was not written for, so that a new key is never silently ignored."""

from collections.abc import Collection

from conformance.api import Unsupported
from conformance.reference.spec import CaseSpec

_OF_EVERY_OP = frozenset(
    ("name", "op", "dtype", "layout", "inputs", "output_dtype", "output_quant", "before")
)
_OF_AN_INPUT = frozenset(("shape", "quant", "dtype", "constant"))


def require_known(spec: CaseSpec, keys: Collection[str]) -> None:
    """Declines a case with a key that is neither common to every op nor among `keys`."""
    unknown = spec.keys() - _OF_EVERY_OP - set(keys)
    unknown |= {key for tensor in spec["inputs"] for key in tensor} - _OF_AN_INPUT
    if unknown:
        raise Unsupported(f"has nothing for {', '.join(sorted(unknown))}")

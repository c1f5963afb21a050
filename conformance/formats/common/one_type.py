"""Declines mixed types, for a framework whose ops convert nothing."""

from collections.abc import Collection

from conformance.api import Unsupported
from conformance.formats.common.keys import require_known
from conformance.reference.spec import CaseSpec


def require_one_type(spec: CaseSpec, keys: Collection[str]) -> None:
    """Declines an unknown key, and an input or output whose type is not the case's."""
    require_known(spec, keys)
    if "output_dtype" in spec or any("dtype" in tensor for tensor in spec["inputs"]):
        raise Unsupported("its ops do not convert between types")

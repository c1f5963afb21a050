"""The ops, a module each: the keys of its cases, and the way to its reference."""

from collections.abc import Mapping
from typing import Any

from conformance.ops.eltwise import EltwiseCase
from conformance.ops.prior_box import PriorBoxCase
from conformance.ops.resize import ResizeCase
from conformance.schema.case import Case

OPS: dict[str, type[Case]] = {"resize": ResizeCase, "prior_box": PriorBoxCase, "eltwise": EltwiseCase}


def make_case(entry: Mapping[str, Any]) -> Case:
    """One case from the keys of a case-file entry, without `matrix`. Raises `ValueError` if invalid."""
    case = OPS[entry["op"]].model_validate(entry)
    case.drop_idle_keys()
    return case

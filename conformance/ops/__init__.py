"""The built-in ops, a package each. Importing this registers them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from conformance.core.op import OPS, register
from conformance.core.op.fault import Fault
from conformance.core.schema.case import Case
from conformance.core.schema.loader import Loader, case_files
from conformance.ops.eltwise import ELTWISE
from conformance.ops.prior_box import PRIOR_BOX
from conformance.ops.resize import RESIZE

__all__ = ["OPS", "all_faults", "load_cases", "make_case"]

register(RESIZE)
register(PRIOR_BOX)
register(ELTWISE)


def make_case(entry: Mapping[str, Any]) -> Case:
    """One case from the keys of a case-file entry, without `matrix`. Raises `ValueError` if invalid."""
    case = OPS[entry["op"]].case.model_validate(entry)
    case.drop_idle_keys()
    return case


def load_cases(paths: Iterable[Path] = (), tier: str = "default") -> list[Case]:
    """The cases of these files and folders, else of the built-in corpus. Raises `UserError`."""
    return Loader(tier).load_all(case_files(paths))


def all_faults() -> list[Fault]:
    """Backends with one realistic fault each. They measure the corpus, its ranges and the diagnosis."""
    return [fault for op in OPS.values() for fault in op.faults()]

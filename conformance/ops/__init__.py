"""The ops, a module each: the keys of its cases, and the way to its reference."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import conformance.cases
from conformance.core.errors import UserError
from conformance.core.op.fault import Fault
from conformance.core.schema.case import INPUT_DEFAULTS, Case
from conformance.core.schema.fields import Contradiction
from conformance.core.schema.literals import check_expect
from conformance.core.schema.matrix import Combination, Matrix
from conformance.core.schema.problems import explain
from conformance.core.schema.spelling import suggestion
from conformance.core.schema.yaml_files import Document, Location, read_yaml
from conformance.ops.eltwise.case import EltwiseCase
from conformance.ops.prior_box.case import PriorBoxCase
from conformance.ops.resize.case import ResizeCase

OPS: dict[str, type[Case]] = {"resize": ResizeCase, "prior_box": PriorBoxCase, "eltwise": EltwiseCase}


def make_case(entry: Mapping[str, Any]) -> Case:
    """One case from the keys of a case-file entry, without `matrix`. Raises `ValueError` if invalid."""
    case = OPS[entry["op"]].model_validate(entry)
    case.drop_idle_keys()
    return case


def load_cases(paths: Iterable[Path] = (), tier: str = "default") -> list[Case]:
    """The cases of these files and folders, else of the built-in corpus. Raises `UserError`."""
    return Loader(tier).load_all(case_files(paths))


def all_faults() -> list[Fault]:
    return [fault for op in OPS for fault in import_module(f"{__name__}.{op}").FAULTS]

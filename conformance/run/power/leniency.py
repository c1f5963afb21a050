"""What a declared precision costs: the planted faults that the default tier no longer catches."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

import platformdirs

import conformance.reference
from conformance.core.errors import UserError
from conformance.core.op.fault import Fault
from conformance.core.op.slices import SLICES
from conformance.core.results.folder import write_whole
from conformance.core.schema.case import Case
from conformance.core.schema.loader import CORPUS
from conformance.ops import all_faults, load_cases
from conformance.reference.accepted import Precision
from conformance.run.power.catches import catches, largest_tensor

_PACKAGE = Path(__file__).parents[2]
_DECIDING = (
    CORPUS,
    Path(conformance.reference.__file__).parent,
    *(_PACKAGE / name for name in ("core", "ops", "run/power")),
)
_LARGE = 10_000


def lets_through(precision: Precision) -> list[str]:
    """Takes seconds, so the answer is kept for as long as the files that decide it stay the same."""
    digest = hashlib.sha256(repr(precision).encode())
    for file in sorted(
        file for folder in _DECIDING for file in folder.rglob("*") if file.suffix in (".py", ".yaml")
    ):
        digest.update(file.read_bytes())
    kept = platformdirs.user_cache_path("conformance") / f"lets-through-{digest.hexdigest()[:16]}.json"
    if kept.is_file():
        return list(json.loads(kept.read_text()))
    found = catches(all_faults(), load_cases(), precision, _worth_trying)
    names = [f"{fault.op}/{fault.name}" for fault, catch in found.items() if catch is None]
    with suppress(UserError):
        write_whole(kept, json.dumps(names))
    return names


def _worth_trying(case: Case, faults: list[Fault]) -> list[Fault]:
    """Leaves out tries that are all but sure to catch nothing, which can only lengthen the list."""
    if case.inputs and largest_tensor(case) > _LARGE:
        faults = [fault for fault in faults if fault.kind not in ("precision", "rounding")]
    chips = [chip for chip in SLICES if chip.holds(case)]
    return [fault for fault in faults if all(map(fault.can_be_in, chips))]

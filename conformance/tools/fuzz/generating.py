"""The endless sequence of cases that a seed stands for."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import count

from conformance.core.op.dice import Dice
from conformance.core.op.observation import elements
from conformance.core.schema.case import Case
from conformance.ops import OPS, make_case

# Larger cases would spend the time on few; the corpus has those.
_LARGEST = 100_000


def random_cases(seed: int, ops: Sequence[str] = ()) -> Iterator[Case]:
    """The ops take turns. A case depends only on its name: the seed, its op and its number."""
    for number in count():
        for op in ops or OPS:
            yield _random_case(f"fuzz-{seed}-{op}-{number}", op)


def _random_case(name: str, op: str) -> Case:
    dice = Dice(name)
    while True:
        entry = import_module(f"conformance.tools.fuzz.ops.{op}").entry(dice)
        try:
            case = make_case({"name": name, "op": op} | entry)
            if max(map(elements, (case, *case.earlier_steps()))) <= _LARGEST:
                return case
        except ValueError:
            continue

"""The endless sequence of cases that a seed stands for."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from conformance.core.errors import UserError
from conformance.core.op.dice import Dice, Entry
from conformance.core.op.observation import elements
from conformance.core.schema.case import Case
from conformance.ops import OPS, make_case

# Larger cases would spend the time on few; the corpus has those.
_LARGEST = 100_000


def random_cases(seed: int, ops: Sequence[str] = ()) -> Iterator[Case]:
    """The ops take turns. A case depends only on its name: the seed, its op and its number."""
    drawn = {name: random_entry for name in ops or OPS if (random_entry := OPS[name].random_entry)}
    if lacking := [name for name in ops if name not in drawn]:
        raise UserError(f"{lacking[0]} has no random cases, so it cannot be fuzzed")
    for number in count():
        for op, draw in drawn.items():
            yield _random_case(f"fuzz-{seed}-{op}-{number}", op, draw)


def _random_case(name: str, op: str, random_entry: Callable[[Dice], Entry]) -> Case:
    dice = Dice(name)
    return first_valid_case(lambda: {"name": name, "op": op} | random_entry(dice), _LARGEST)


def first_valid_case(draw: Callable[[], Entry], largest: int) -> Case:
    """Draws until the schema takes an entry, and none of its tensors has more than `largest` elements."""
    while True:
        entry = draw()
        try:
            case = make_case(entry)
            if max(map(elements, (case, *case.earlier_steps()))) <= largest:
                return case
        except ValueError:
            continue

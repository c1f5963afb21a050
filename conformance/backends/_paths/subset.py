"""The part of the corpus that a slow path runs: a few cases of each kind of call.

A kind is a call's text without its numbers, with the case's type. The cases of a kind are taken in the order
of a hash of their ids, so the subset is the same whatever else a run selects. It leaves out sweeps. Cases
that are not in the corpus, such as the user's own, always run.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from conformance.api import Spec, Unsupported
from conformance.core.call import Call
from conformance.core.judging.trial import Trial
from conformance.core.schema.case import Case
from conformance.core.schema.loader import Loader, case_files
from conformance.core.tensors import Array

_NUMBER = re.compile(r"(?<![\w.])-?\d+(\.\d*)?(e[-+]?\d+)?")


def kind_of(source: str) -> str:
    return _NUMBER.sub("_", source)


def left_out(calls: Callable[[Spec, list[Array]], Iterable[Call]], per_kind: int, tier: str) -> set[str]:
    """The ids of the tier's cases that have a call, and are not in the subset."""
    taken: Counter[tuple[str, str]] = Counter()
    ids = set()
    for case in sorted(corpus(tier).values(), key=lambda case: hashlib.sha256(case.id.encode()).digest()):
        if not per_kind or case.tier != "default" or next(case.steps()) is not case:
            ids.add(case.id)
            continue
        trial = Trial(case)
        try:
            kinds = {(kind_of(call.text), case.dtype) for call in calls(trial.spec, trial.backend_inputs)}
        except Unsupported:
            continue
        if any(taken[kind] < per_kind for kind in kinds):
            taken.update(kinds)
        else:
            ids.add(case.id)
    return ids


@cache
def corpus(tier: str) -> dict[str, Case]:
    return {case.id: case for case in Loader(tier).load_all(case_files())}

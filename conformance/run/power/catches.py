"""The power of a set of cases: which planted faults it catches, and which survive."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from conformance.api import CaseView, Plugin, Unsupported
from conformance.core.judging.judge import Judgement
from conformance.core.judging.trial import Trial
from conformance.core.op.fault import Fault
from conformance.core.schema.case import Case
from conformance.core.tensors import Array
from conformance.core.views import with_views
from conformance.ops import all_faults, load_cases
from conformance.reference.accepted import FULL_PRECISION, Precision


@dataclass(frozen=True)
class Catch:
    """The first case found on which a fault's output fails."""

    trial: Trial
    output: Array
    judgement: Judgement


def run_in_process(make: Callable[[], Plugin], trial: Trial) -> Array:
    """The output of a fresh instance, after the case's `before` steps. Raises what the backend raises."""
    backend = make()
    with np.errstate(all="ignore"):
        for step in (*trial.earlier, trial):
            inputs = [tensor.copy() for tensor in step.backend_inputs]
            if getattr(backend, "takes_views", False):
                inputs = with_views(inputs, step.views)
            output = backend.run(CaseView(step.case.id, step.spec), inputs)
    return np.asarray(output)


def catches(
    faults: Iterable[Fault],
    cases: Iterable[Case],
    precision: Precision = FULL_PRECISION,
    choose: Callable[[Case, list[Fault]], list[Fault]] = lambda case, faults: faults,
) -> dict[Fault, Catch | None]:
    """Each fault with its first catch, or None if it survives.

    `choose` picks the faults to try on a case from those still hunted.
    Only a wrong output counts. An exception other than `Unsupported` is a mistake in the planted fault
    itself, and is raised.
    """
    found: dict[Fault, Catch | None] = dict.fromkeys(faults)
    hunted: dict[str, list[Fault]] = defaultdict(list)
    for fault in found:
        hunted[fault.op].append(fault)
    for case in _most_varied_first(cases):
        chosen = choose(case, list(hunted[case.op]))
        for step in case.steps() if chosen else ():
            trial = Trial(step)
            for fault in chosen:
                if not found[fault] and (catch := _try(fault, trial, precision)):
                    found[fault] = catch
                    hunted[case.op].remove(fault)
    return found


def survivors(
    precision: Precision = FULL_PRECISION,
    faults: Sequence[Fault] | None = None,
    cases: Sequence[Case] | None = None,
) -> list[Fault]:
    """The faults (all by default) that pass every case (the default tier) within `precision`."""
    found = catches(
        all_faults() if faults is None else faults, load_cases() if cases is None else cases, precision
    )
    return [fault for fault, catch in found.items() if catch is None]


def _try(fault: Fault, trial: Trial, precision: Precision) -> Catch | None:
    try:
        output = run_in_process(fault.make, trial)
    except Unsupported:
        return None
    judgement = trial.judge(output, precision)
    return Catch(trial, output, judgement) if judgement.violation else None


def largest_tensor(case: Case) -> int:
    return max(map(math.prod, _shapes(case)))


def _shapes(case: Case) -> tuple[tuple[int, ...], ...]:
    return (case.output_shape(), *(tuple(tensor.shape) for tensor in case.inputs))


def _most_varied_first(cases: Iterable[Case]) -> list[Case]:
    """One case of each name and shape in turn; large ones wait until few faults remain."""
    seen: Counter[object] = Counter()
    ranked = []
    for case in sorted(cases, key=lambda case: case.input_seed):
        shapes = _shapes(case)
        seen[case.name] += 1
        seen[case.name, shapes] += 1
        repeats = min(seen[case.name], 4 * seen[case.name, shapes])
        steps = sum(1 for _ in case.steps())
        ranked.append((repeats * (1 + math.sqrt(largest_tensor(case)) / 100) + steps, case))
    return [case for _, case in sorted(ranked, key=lambda pair: pair[0])]

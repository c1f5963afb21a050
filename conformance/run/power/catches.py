"""The power of a set of cases: which planted faults it catches, and which survive."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from conformance.api import CaseView, Plugin, Unsupported
from conformance.core.judging.judge import Judgement
from conformance.core.judging.trial import Trial
from conformance.core.op.fault import Fault
from conformance.core.schema.case import Case
from conformance.core.tensors import Array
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
            output = backend.run(CaseView(step.case.id, step.spec), inputs)
    return np.asarray(output)


def catches(
    faults: Iterable[Fault], cases: Iterable[Case], precision: Precision = FULL_PRECISION
) -> dict[Fault, Catch | None]:
    """Each fault with its first catch, or None if it survives.

    Only a wrong output counts. An exception other than `Unsupported` is a mistake in the planted fault
    itself, and is raised.
    """
    found: dict[Fault, Catch | None] = dict.fromkeys(faults)
    hunted: dict[str, list[Fault]] = defaultdict(list)
    for fault in found:
        hunted[fault.op].append(fault)
    for case in _most_varied_first(cases):
        for step in case.steps() if hunted[case.op] else ():
            trial = Trial(step)
            for fault in list(hunted[case.op]):
                if catch := _try(fault, trial, precision):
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


def _most_varied_first(cases: Iterable[Case]) -> list[Case]:
    """One case of each name in turn, scattered over its matrix; large ones wait until few faults remain."""
    seen: dict[str, int] = defaultdict(int)
    ranked = []
    for case in sorted(cases, key=lambda case: case.input_seed):
        seen[case.name] += 1
        elements = max(
            np.prod(shape) for shape in (case.output_shape(), *(tensor.shape for tensor in case.inputs))
        )
        steps = sum(1 for _ in case.steps())
        ranked.append((seen[case.name] + steps + elements / 10_000, case))
    return [case for _, case in sorted(ranked, key=lambda pair: pair[0])]

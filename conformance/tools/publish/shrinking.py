"""Shrinks each published bug on this machine, where the very release that showed it is installed."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context

from conformance.core.errors import UserError, forgiving
from conformance.core.known.entries import Known
from conformance.core.results.records import Result
from conformance.core.results.wording import counted
from conformance.explain.reproduce.confirming import shrink_and_confirm
from conformance.explain.reproduce.evidence import Evidence, evidence_of
from conformance.explain.reproduce.shrinking import Shrinker
from conformance.report.frameworks import target_of
from conformance.run.backend import Backend, open_backend
from conformance.run.targets import Target
from conformance.tools.publish.columns import Column
from conformance.tools.publish.faults import Fault
from conformance.tools.reproduce.picking import failures_of, pick_of, plain_built_in


@dataclass(frozen=True)
class _Job:
    """The bugs of one column, each with the results to try."""

    target: Target
    version: str
    bugs: Mapping[str, Sequence[Result]]
    seconds: float


@dataclass
class Shrunk:
    evidence: dict[str, Evidence] = field(default_factory=dict)
    """By the fault's id."""
    problems: list[str] = field(default_factory=list)


def shrink_bugs(
    bugs: Sequence[Fault], columns: Mapping[str, Column], trusted: Sequence[Target], seconds: float
) -> Shrunk:
    """A results file never chooses code: a column runs only as a `trusted` target or a plain built-in."""
    by_column: defaultdict[str, dict[str, list[Result]]] = defaultdict(dict)
    for bug in bugs:
        by_column[bug.lead.backend][bug.id] = bug.lead.smallest
    shrunk, jobs = Shrunk(), []
    for label, own in sorted(by_column.items(), key=lambda pair: -len(pair[1])):
        column, left = columns[label], f"{label}: {counted(len(own), 'bug')} not shrunk"
        if column.header.keys() & {"golden", "profile"}:
            shrunk.problems.append(f"{left}; its run has --golden or --profile")
        elif target := _target(column, trusted):
            jobs.append(_Job(target, column.stored["version"], own, seconds))
        else:
            shrunk.problems.append(f"{left}; --config does not list it")
    if jobs:
        print(f"Shrinking {counted(sum(len(job.bugs) for job in jobs), 'bug')}", file=sys.stderr)
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            for part in pool.map(_shrink_column, jobs):
                shrunk.evidence |= part.evidence
                shrunk.problems += part.problems
    return shrunk


def _target(column: Column, trusted: Sequence[Target]) -> Target | None:
    ran = target_of(column.stored["argument"])
    for target in trusted:
        if _comparable(target) == _comparable(ran):
            return target
    return plain_built_in(column.name, column.stored)


def _comparable(target: Target) -> str:
    """The same text whatever the order of the options, and wherever the command is given."""
    in_order = target.model_copy(update={"options": dict(sorted(target.options.items()))})
    return in_order.relocated(lambda path: path.resolve()).argument()


def _shrink_column(job: _Job) -> Shrunk:
    shrunk, name = Shrunk(), job.target.name or job.target.default_name
    try:
        with open_backend(job.target) as backend:
            if backend.version != job.version:
                raise UserError(f"version {backend.version} is installed here, not {job.version}")
            known = backend.known()
            for bug, results in job.bugs.items():
                with forgiving(shrunk.problems, f"{name}: shrinking {bug}"):
                    if evidence := _shrink(backend, known, results, job.seconds):
                        shrunk.evidence[bug] = evidence
                    else:
                        shrunk.problems.append(f"{name}: {bug} not shrunk; it does not show here")
    except UserError as error:
        shrunk.problems.append(f"{name}: {counted(len(job.bugs), 'bug')} not shrunk; {error}")
    return shrunk


def _shrink(backend: Backend, known: Known, results: Sequence[Result], seconds: float) -> Evidence | None:
    """From the first result that shows the bug again, and whose script keeps showing it, if any does."""
    evidence = None
    for result in filter(lambda result: "entry" in result, results):
        pick = pick_of(result)
        shrinker = Shrinker(backend, known, pick.tolerance)
        for failure in failures_of(backend, pick):
            divergence = shrinker.divergence(failure)
            if (divergence.id if divergence else None) == result.get("divergence"):
                smallest = shrink_and_confirm(shrinker, failure, seconds)
                evidence = evidence_of(backend, smallest, result["cause"], pick.tolerance)
                if smallest.steady:
                    return evidence
    return evidence

"""Gives a model its verdict on one runtime."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from conformance.backends._model_files import RUNTIMES
from conformance.run.model_files import FileRun
from conformance.tools.scan.whole.audit import Audit
from conformance.tools.scan.whole.causes import explain
from conformance.tools.scan.whole.expected import Expected, NoBaseline
from conformance.tools.scan.whole.flow import is_random
from conformance.tools.scan.whole.halving import first_failing, first_wrongly_fused
from conformance.tools.scan.whole.model import Runner
from conformance.tools.scan.whole.rounding import Gap, agree
from conformance.tools.scan.whole.samples import Sample
from conformance.tools.scan.whole.verdict import ONLY_BY_DEFAULT, Verdict

_FUSED = "right on its own, and wrong when the runtime fuses it with the nodes before it"
_SENSITIVE = (
    "no node is wrong on its own inputs, but the model makes too much of rounding to check its outputs"
)


def judge_model(runner: Runner, samples: Sequence[Sample]) -> Verdict:
    """The first sample is checked step by step, and a further one only if its outputs are off."""
    verdict, audit = _on_samples(runner, samples)
    has_setting = RUNTIMES[runner.backend.target.builtin or ""].as_written
    if verdict.is_wrong and has_setting:
        verdict.as_written, own_audit = _on_samples(replace(runner, as_written=True), samples)
        _explain(verdict.as_written, own_audit)
    _explain(verdict, audit)
    return verdict


def _explain(verdict: Verdict, audit: Audit) -> None:
    other = verdict.as_written
    anyway = {problem.tensor: problem for problem in other.problems} if other else {}
    for problem in verdict.problems:
        if problem.cause or problem.gap is None or problem.is_last_digits:
            continue
        if problem.tensor in anyway and not anyway[problem.tensor].is_slight:
            problem.cause, problem.known = anyway[problem.tensor].cause, anyway[problem.tensor].known
        elif other and other.state in ("right", "ties", "wrong") and problem.tensor not in anyway:
            problem.cause = ONLY_BY_DEFAULT
        elif seen := audit.evidence.get(problem.tensor):
            explain(problem, seen, audit.runner.backend)


def _on_samples(runner: Runner, samples: Sequence[Sample]) -> tuple[Verdict, Audit]:
    first, *further = samples
    found = _on_sample(runner, first, _default_run(runner, first))
    for sample in further:
        if found[0].is_wrong or not sample.expected or not sample.suits_the_model:
            continue
        run = _default_run(runner, sample)
        if (
            run.status == "ok"
            and not sample.expected.corrections
            and agree(_output_gaps(runner, sample, run))
        ):
            continue
        other = _on_sample(runner, sample, run)
        if other[0].is_wrong or (other[0].state, found[0].state) == ("ties", "right"):
            found = other
    return found


def _default_run(runner: Runner, sample: Sample) -> FileRun:
    """The user's own file, as the user runs it."""
    return runner.run(sample.feeds, forms=sample.expected.forms if sample.expected else None)


def _output_gaps(runner: Runner, sample: Sample, run: FileRun) -> dict[str, Gap]:
    expected = sample.expected
    if expected is None or any(map(is_random, runner.model.flow.steps)):
        return {}
    try:
        return expected.gaps(run.tensors, runner.declared_grain)
    except NoBaseline:
        return {}


def _on_sample(runner: Runner, sample: Sample, run: FileRun) -> tuple[Verdict, Audit]:
    audit = Audit(runner, sample.feeds, sample.expected)
    if run.status != "ok":
        verdict = _failure(audit, sample, run)
    else:
        audit.run()
        verdict = Verdict("right", "", _output_gaps(runner, sample, run), audit.problems, audit.passed)
        _decide(verdict, audit, sample, run)
    verdict.inputs = sample.label
    return verdict, audit


def _failure(audit: Audit, sample: Sample, run: FileRun) -> Verdict:
    if run.loaded and not sample.expected and sample.may_be_invalid:
        reason = f"neither it nor the baseline runs on these inputs; see --input and --shape ({run.message})"
        return Verdict("inconclusive", reason)
    # Each further try of a model that hangs would take the whole time limit.
    first = first_failing(audit) if run.status != "timeout" else None
    return Verdict(
        "fails to run" if run.loaded else "fails to load", run.message, problems=[first] if first else []
    )


def _decide(verdict: Verdict, audit: Audit, sample: Sample, run: FileRun) -> None:
    """Sets the state of a model that ran."""
    expected, gaps = sample.expected, verdict.outputs
    if expected and agree(gaps):
        _drop_what_the_default_run_disproves(verdict, audit, expected)
    if sample.doubt and not any(problem.judged and not problem.is_slight for problem in verdict.problems):
        verdict.state, verdict.message, verdict.problems = "inconclusive", sample.doubt, []
    elif verdict.first_wrong:
        verdict.state = "wrong"
    elif not expected or not gaps:
        verdict.state = "inconclusive"
        reason = "its outputs are random, or not numbers" if expected else sample.problem
        verdict.message = f"no node is found wrong, but {reason}"
    elif not agree(gaps):
        _decide_without_a_wrong_node(verdict, audit, expected, run)
    elif not all(each.telling for each in gaps.values()):
        verdict.state, verdict.message = "inconclusive", _SENSITIVE
    elif audit.unseen:
        verdict.message = f"not every node was checked: {audit.unseen}"


def _drop_what_the_default_run_disproves(verdict: Verdict, audit: Audit, expected: Expected) -> None:
    """A fault that would have moved the outputs, which are right, comes from asking for inner tensors."""
    if not audit.wrong_values:
        return
    for name, values in audit.wrong_values.items():
        with suppress(NoBaseline):
            moved = expected.tensors(list(expected.outputs), {name: values})
            if agree(expected.gaps(moved, audit.runner.declared_grain)):
                # It cannot be disproved. Those before it were.
                del verdict.problems[: [problem.tensor for problem in verdict.problems].index(name)]
                return
    verdict.problems = [problem for problem in verdict.problems if problem.is_slight]


def _decide_without_a_wrong_node(verdict: Verdict, audit: Audit, expected: Expected, run: FileRun) -> None:
    """The outputs are off, though each step was right when the runtime had to give its tensor."""
    checked = not audit.unseen and agree(
        expected.gaps(run.tensors, audit.runner.declared_grain, audit.outputs)
    )
    if checked and (expected.has_ties or "ties" in verdict.passed.values()):
        verdict.state = "ties"
        return
    fused = None
    if not checked:
        with suppress(NoBaseline):
            fused = first_wrongly_fused(audit, expected)
    if fused:
        fused.cause = "" if audit.unseen else _FUSED
        verdict.state = "wrong"
        verdict.problems.append(fused)
        verdict.passed.pop(fused.tensor, None)
    elif audit.unseen and not expected.has_ties:
        verdict.state, verdict.message = "wrong", f"no node can be named: {audit.unseen}"
    else:
        verdict.state, verdict.message = "inconclusive", _SENSITIVE

"""Says which step of a conversion path broke a case: the eager call, the converter or the runtime.

The first step that is wrong gets the blame. The converter's file is read by our reader and computed by our
reference, so it is judged without the runtime.
"""

import math
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from conformance.backends._paths.adapter import PathCall
from conformance.backends._paths.converter import Converter
from conformance.core.call import Call, Outcome
from conformance.core.judging.failure import Failure
from conformance.core.judging.readings import reading_followed
from conformance.core.judging.trial import Trial
from conformance.core.known.entries import Divergence, Known, read_known
from conformance.core.results.records import Difference, Step, plain
from conformance.core.schema.case import Tolerance
from conformance.core.tensors import Array, to_channels_first, to_layout
from conformance.formats.nodes import Reading
from conformance.ops import make_case
from conformance.run.backend import Backend
from conformance.run.targets import Target, builtin_adapter


@dataclass(frozen=True)
class Blame:
    step: Step
    divergence: Divergence | None = None
    """The known divergence that accounts for the failure."""
    owner: str = ""
    """The backend that lists the divergence, where that is not the path itself."""


@dataclass(frozen=True)
class _Meaning:
    """What a converted file says. Its outputs are as the runtime gives them, before the call's `fetch`."""

    output: Array
    trial: Trial | None = None
    """The file as a case, where it is one node of ours."""


class Steps:
    def __init__(self, backend: Backend, known: Known, tolerance: Tolerance | None) -> None:
        self.backend, self.known, self.tolerance = backend, known, tolerance

    def blame(self, failure: Failure, call: PathCall) -> Blame:
        if blame := self._on_eager(failure, call):
            return blame
        adapter = self.backend.adapter
        if not isinstance(adapter, Converter):
            return Blame("compiler", self.known.explaining(failure))
        file = adapter.file(call)
        # A runtime that runs an invalid file is judged by what the file plainly asks for.
        if isinstance(file, Outcome) or not (failure.judgement or adapter.is_valid(file)):
            return Blame("converter", self.known.explaining(failure))
        try:
            meaning = self._meaning(adapter, file, failure, call)
        except IndexError:  # The file itself reads outside a tensor.
            return Blame("converter", self.known.explaining(failure))
        if meaning is None:
            return self._explained("converter or runtime", failure)
        misread = self._misreading(meaning, failure, call)
        if not failure.judgement:
            return self._explained("runtime", failure, misread)
        as_written = self._as_written(adapter, meaning, failure, call)
        if as_written is None and (misread or not meaning.trial):
            return self._explained("runtime", failure, misread)
        divergence = self.known.explaining(failure)
        # Where both are wrong, each may be known by itself.
        if not divergence and as_written and self._explained("runtime", failure, misread).divergence:
            divergence = self.known.explaining(as_written)
        return Blame("converter", divergence)

    def from_eager(self, trial: Trial, passing: Outcome) -> Difference | None:
        """How a passing output differs from the eager call's, if that passes too."""
        if passing.output is None or passing.eager is None or passing.eager.output is None:
            return None
        found = difference(passing.eager.output, passing.output)
        return found if found and not self._failure(trial, "", passing.eager) else None

    def _on_eager(self, failure: Failure, call: PathCall) -> Blame | None:
        """The eager call is to blame if it is wrong in the same way."""
        eager = failure.outcome.eager
        assert call.eager is not None
        if eager is None or not (wrong := self._failure(failure.trial, call.eager.route, eager)):
            return None
        if divergence := self._eager_known.explaining(replace(failure, route=call.eager.route)):
            return Blame("eager", divergence, str(self.backend.target.builtin))
        if wrong.fingerprint.agrees_with(failure.fingerprint, failure.outcome.output):
            return Blame("eager", self.known.explaining(failure))
        return None

    def _explained(self, step: Step, failure: Failure, misread: Failure | None = None) -> Blame:
        """By the runtime's own list, or else by the path's."""
        failures = [one for one in (failure, misread) if one]
        for owner, known in ((self._runtime, self._runtime_known), ("", self.known)):
            if divergence := next(filter(None, map(known.explaining, failures)), None):
                return Blame("runtime" if owner else step, divergence, owner)
        return Blame(step)

    def _meaning(self, adapter: Converter, file: bytes, failure: Failure, call: PathCall) -> _Meaning | None:
        assert call.eager is not None
        trial, operands = failure.trial, []
        for name in call.function.arguments:
            fed = Call("", feed=call.eager.feed, run=f"y = {adapter.framework.to_array.format(name)}")
            if (operand := self.backend.ask(fed, trial.backend_inputs).output) is None:
                return None
            operands.append(operand)
        # A file that is wrong may be one that neither the reader nor the format's reference can follow.
        with suppress(Exception), tempfile.TemporaryDirectory(prefix="conformance-") as folder:
            reading = adapter.read(file, operands, Path(folder))
            if reading and (own := _as_trial(reading, operands, trial)):
                return _Meaning(_exact_output(own, failure.outcome.output), own)
        try:
            output = adapter.evaluate(file, operands)
        except IndexError:
            raise
        except Exception:
            return None
        return None if output is None else _Meaning(output)

    def _as_written(
        self, adapter: Converter, meaning: _Meaning, failure: Failure, call: PathCall
    ) -> Failure | None:
        """The failure that a faultless runtime would give with the file."""
        fetching = Call("", run=f"y = {adapter.framework.to_tensor.format('x0')}", fetch=call.fetch)
        return self._failure(failure.trial, failure.route, self.backend.ask(fetching, [meaning.output]))

    def _misreading(self, meaning: _Meaning, failure: Failure, call: PathCall) -> Failure | None:
        """The runtime's failure on the file's own case, in every reading that the runtime may follow."""
        if meaning.trial is None:
            return None
        outcome = failure.outcome
        if failure.judgement:
            outcome = self.backend.execute(failure.trial, replace(call, fetch="y = output"))
        if (found := self._failure(meaning.trial, failure.route, outcome)) is None:
            return None
        open_keys = builtin_adapter(self._runtime).open_keys if self._runtime else {}
        if outcome.output is not None and reading_followed(meaning.trial, outcome.output, open_keys):
            return None
        return replace(found, open_keys=open_keys)

    def _failure(self, trial: Trial, route: str, outcome: Outcome) -> Failure | None:
        if outcome.output is None:
            return None if outcome.status == "unsupported" else Failure(trial, route, outcome, None)
        judgement = trial.judge(outcome.output, self.backend.precision, self.tolerance)
        return Failure(trial, route, outcome, judgement) if judgement.verdict == "fail" else None

    @property
    def _runtime(self) -> str:
        adapter = self.backend.adapter
        return adapter.runtime if isinstance(adapter, Converter) else ""

    @cached_property
    def _eager_known(self) -> Known:
        return Known(_entries_of(self.backend.target.backend, self.backend.version))

    @cached_property
    def _runtime_known(self) -> Known:
        adapter = self.backend.adapter
        if not isinstance(adapter, Converter) or not adapter.runtime:
            return Known([])
        entries = _entries_of(adapter.runtime, self.backend.about["runtime_version"], adapter.importer)
        return Known(map(_on_any_route, entries))


def _on_any_route(entry: Divergence) -> Divergence:
    """A runtime's routes are its own adapter's, and so is its way to dynamic shapes: a case with `before`."""
    where = [{key: value for key, value in selector.items() if key != "before"} for selector in entry.where]
    return entry.model_copy(update={"routes": [], "where": where})


def _entries_of(backend: str, version: str, importer: str = "") -> list[Divergence]:
    """The known divergences of a built-in backend with its default options, after those of its importer."""
    names = [f"known-{importer}.yaml", "known.yaml"] if importer else ["known.yaml"]
    entries = read_known(path for name in names for path in Target(backend=backend).built_in_files(name))
    return [entry for entry in entries if entry.applies_to(version, {"via": importer or None})]


def _exact_output(trial: Trial, seen: Array | None) -> Array:
    """Where a stored scale leaves a length open, it has as many elements as the output that was seen."""
    expectation = trial.expectation()
    fitting = (shape for shape in expectation.shapes if seen is not None and math.prod(shape) == seen.size)
    exact = np.asarray(expectation.at(next(fitting, None)).nominal())
    return to_layout([exact], trial.case.layout)[0]


def _as_trial(reading: Reading, operands: list[Array], converted: Trial) -> Trial | None:
    """The file as a case, if one node does all its work. Others may compute the lengths for a resize."""
    nodes = [node for node in reading.nodes if node.entry and node.entry["op"] == "resize"]
    if converted.case.op != "resize":
        nodes = [] if reading.others else reading.nodes
    if len(nodes) != 1 or (entry := nodes[0].entry) is None:
        return None
    fed = iter(to_channels_first(operand, entry.get("layout", "NCHW")) for operand in operands)
    arrays = [tensor["values"] if "values" in tensor else next(fed) for tensor in entry["inputs"]]
    bare = [{key: value for key, value in tensor.items() if key != "values"} for tensor in entry["inputs"]]
    case = make_case(entry | {"name": converted.case.name, "inputs": bare})
    stated = [(tuple(tensor.shape), tensor.dtype or case.dtype) for tensor in case.inputs]
    if next(fed, None) is not None or stated != [(x.shape, x.dtype.name) for x in arrays]:
        return None
    return Trial(case, arrays)


def difference(eager: Array, converted: Array) -> Difference | None:
    """How far two outputs that both pass are apart. NaN equals NaN, and the two zeros are equal."""
    if eager.shape != converted.shape:
        return Difference(shapes=[list(eager.shape), list(converted.shape)])
    differing = (eager != converted) & ((eager == eager) | (converted == converted))
    if not differing.any():
        return None
    ours, theirs = eager[differing].astype(np.longdouble), converted[differing].astype(np.longdouble)
    gaps = np.nan_to_num(np.abs(ours - theirs), nan=np.inf, posinf=np.inf)
    widest = int(gaps.argmax())
    return Difference(
        elements=int(differing.sum()),
        largest=plain(float(gaps[widest])),
        eager=plain(eager[differing][widest].item()),
        converted=plain(converted[differing][widest].item()),
    )

"""Starts the runtimes that load a model file, with the baseline, and judges the model on each."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from conformance.backends._model_files import RUNTIMES
from conformance.core.tensors import DTYPES
from conformance.formats.nodes import Reading
from conformance.formats.request import ScanRequest
from conformance.run.backend import Backend, Unavailable
from conformance.run.fleet import Fleet
from conformance.run.model_files import imports
from conformance.run.settings import Settings
from conformance.run.targets import Target
from conformance.tools.scan.whole.doubts import doubt
from conformance.tools.scan.whole.flow import Flow
from conformance.tools.scan.whole.judging import judge_model
from conformance.tools.scan.whole.model import Model, Runner
from conformance.tools.scan.whole.samples import Sample, input_sets
from conformance.tools.scan.whole.verdict import Verdict

BASELINES = {".onnx": "onnxruntime", ".tflite": "litert"}
"""Any other format has one runtime, which is its own baseline when it runs the file as written."""

_NOT_WHOLE = "No runtime is given the file, as that takes its weights, and inputs that it can be fed."


@dataclass
class Judged:
    """A backend's verdict on the whole model."""

    backend: str
    version: str
    verdict: Verdict
    baseline: str
    setting: str
    """What `Verdict.as_written` changed."""


class Session:
    def __init__(self, request: ScanRequest, reading: Reading, settings: Settings, stack: ExitStack) -> None:
        self.request, self.settings, self._stack = request, settings, stack
        self.path = Path(request.path)
        self._nodes, outline = reading.nodes, reading.outline
        self.model = None
        if outline and all(outline.types[name].dtype in DTYPES for name in outline.inputs):
            self.model = Model(self.path, Flow(outline, reading.nodes))
        self.loaders: list[Backend] = []
        self.others: list[Target] = []
        """The backends that cannot be given this file."""
        fleet = stack.enter_context(closing(Fleet(settings)))
        if self.model is None and any(map(self._may_load, fleet.backends)):
            reading.note(_NOT_WHOLE)
        self._start(fleet)

    def _start(self, fleet: Fleet) -> None:
        everyone = list(fleet.backends)
        candidates = [backend for backend in everyone if self.model and self._may_load(backend)]
        fleet.backends = list(candidates)
        fleet.start(fleet.names(), [])
        self.loaders = [backend for backend in fleet.backends if imports(backend, self.path)]
        absent = [backend for backend in candidates if backend not in fleet.backends]
        self.others = [backend.target for backend in everyone if backend not in (*self.loaders, *absent)]

    def _may_load(self, backend: Backend) -> bool:
        runtime = RUNTIMES.get(backend.target.builtin or "")
        return runtime is not None and self.path.suffix.lower() in runtime.suffixes

    @cached_property
    def samples(self) -> list[Sample]:
        """With the format's baseline, if it has one."""
        assert self.model is not None
        baseline, problem = None, "this format has no baseline runtime"
        if name := BASELINES.get(self.path.suffix.lower()):
            try:
                baseline = Runner(self.model, self._started(name), as_written=True)
            except Unavailable as error:
                problem = f"the baseline, {name}, cannot start ({error.reason})"
        elif self.loaders:
            baseline = Runner(self.model, self.loaders[0], as_written=True)
        sets = input_sets(self.request, self.model.flow)
        doubted = doubt(baseline, self._nodes) if baseline else ""
        return [Sample(label, feeds, baseline, problem, doubted) for label, feeds in sets.items()]

    def _started(self, name: str) -> Backend:
        """In a worker of its own, whose memory no runtime under test can have damaged."""
        memory = int(self.settings.memory * 2**30) if self.settings.memory else None
        backend = Backend(Target(backend=name), self.settings.timeout, memory)
        self._stack.callback(backend.close)
        backend.ready()
        return backend

    def verdicts(self) -> Iterator[Judged]:
        for backend in self.loaders:
            assert self.model is not None
            verdict = judge_model(Runner(self.model, backend), self.samples)
            baseline = self.samples[0].baseline
            setting = RUNTIMES[backend.target.builtin or ""].as_written
            yield Judged(
                backend.name, backend.version, verdict, baseline.backend.name if baseline else "", setting
            )


@contextmanager
def open_session(request: ScanRequest, reading: Reading, settings: Settings) -> Iterator[Session]:
    with ExitStack() as stack:
        yield Session(request, reading, settings, stack)

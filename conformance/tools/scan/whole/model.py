"""The model that is scanned, and a backend with the settings under which it runs that model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from conformance.core.tensors import Array
from conformance.formats.nodes import Step, TensorType
from conformance.reference.accepted import FULL_PRECISION, Precision
from conformance.run.backend import Backend
from conformance.run.model_files import FileRun, run_model_file
from conformance.tools.scan.whole.flow import Flow
from conformance.tools.scan.whole.in_place import InPlace, judged, same_but_for_ones
from conformance.tools.scan.whole.rounding import FINE, GRAINS, Grain

Tensors = dict[str, Array]
Forms = Mapping[str, tuple[tuple[int, ...], np.dtype[np.generic]]]
"""The shape and type of tensors, by name."""


@dataclass
class Model:
    path: Path
    flow: Flow

    def grain_of(self, step: Step) -> Grain:
        """That of the coarsest type that the model itself gives the step."""
        types = [self.flow.type(name) for name in (*step.inputs, *step.outputs)]
        if step.rounds_to_8_bits or self.flow.hidden.intersection(step.inputs):
            return GRAINS["int8"]
        return max(GRAINS.get(each.dtype, FINE) if not each.quantized else FINE for each in types)

    @cached_property
    def grain(self) -> Grain:
        """The coarsest in the model, which its outputs inherit."""
        if any(each.quantized for each in self.flow.outline.types.values()):
            return GRAINS["int8"]
        return max(map(self.grain_of, self.flow.steps), default=FINE)


@dataclass(frozen=True)
class Runner:
    model: Model
    backend: Backend
    as_written: bool = False

    @property
    def precision(self) -> Precision:
        return FULL_PRECISION if self.as_written else self.backend.precision

    @property
    def declared_grain(self) -> Grain:
        """That of the precision which the user chose for the backend."""
        return GRAINS[self.precision.intermediate or "float32"]

    def run(
        self,
        feeds: Tensors,
        wanted: Sequence[str] = (),
        replaced: Tensors | None = None,
        forms: Forms | None = None,
    ) -> FileRun:
        """With `forms`, a tensor that the runtime merely packs otherwise comes in the model's own form."""
        known = forms or {}
        types = self.model.flow.outline.types | {
            name: TensorType(known[name][1].name, [*known[name][0]]) for name in wanted if name in known
        }
        run = run_model_file(
            self.backend,
            self.model.path,
            feeds,
            wanted,
            replaced=replaced,
            types=types,
            as_written=self.as_written,
        )
        return replace(
            run,
            tensors={
                name: self._formed(x, *known[name]) if name in known else x for name, x in run.tensors.items()
            },
        )

    def judged(self, step: Step, tensors: Tensors) -> InPlace | None:
        """The reference's judgement of a step in a run of this backend, if the step is a node of ours."""
        node = self.model.flow.nodes.get(step.outputs[0])
        return judged(node, tensors, self.precision, self.backend.adapter.open_keys) if node else None

    def _formed(self, array: Array, shape: tuple[int, ...], dtype: np.dtype[np.generic]) -> Array:
        guessed_layout = (self.backend.target.builtin, self.model.path.suffix.lower()) == (
            "opencv-dnn",
            ".tflite",
        )
        # Its worker takes every tensor of four axes to be channels first, which a reshaped one is not.
        if (
            guessed_layout
            and array.ndim == 4
            and array.shape != shape
            and np.moveaxis(array, 3, 1).shape == shape
        ):
            array = np.moveaxis(array, 3, 1)
        if same_but_for_ones(array.shape, shape):
            array = array.reshape(shape)
        with np.errstate(invalid="ignore"):
            return array.astype(dtype, copy=False)

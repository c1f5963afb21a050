"""The shapes and constants of an ncnn net, which a .param file leaves to a run.

Each shape starts with the batch, which a Mat holds apart from its one to four axes.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from conformance.api import Unsupported
from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.formats.ncnn.layers import AXIS_NAMES, SHAPE_HINTS
from conformance.formats.ncnn.param import MAGIC
from conformance.formats.ncnn.reading.text import Layer
from conformance.formats.nodes import Entry
from conformance.formats.request import ScanRequest
from conformance.formats.weights_file import weights_beside

Shape = list[int]

_OPEN_IMAGE = ["", "", "", ""]


class Blobs:
    def __init__(self, layers: Sequence[Layer], request: ScanRequest) -> None:
        self.layers, self.request = layers, request
        self.ncnn: Any = import_module("ncnn") if find_spec("ncnn") else None
        self.inputs = {blob: layer for layer in layers if layer.kind == "Input" for blob in layer.outputs}
        request.check_names(self.inputs)
        self.custom = {
            layer.kind for layer in layers if self.ncnn and self.ncnn.layer_to_index(layer.kind) < 0
        }
        self.weights = None if self.custom else weights_beside(Path(request.path))
        """A custom layer may have weights of its own, after which the others' places are not known."""
        self._shapes: dict[str, Shape] = {}
        self._values: dict[str, Array] = {}
        self._failures: dict[str, str] = {}
        self._net: Any = None
        self._sources: dict[str, frozenset[str]] = {}
        """The inputs that each blob comes from."""
        for layer in layers:
            own = layer.outputs if layer.kind == "Input" else ()
            sources = frozenset(own).union(*(self._sources[blob] for blob in layer.inputs))
            self._sources |= dict.fromkeys(layer.outputs, sources)
            self._follow_custom_layers(layer)

    def _follow_custom_layers(self, layer: Layer) -> None:
        reasons = [self._failures[blob] for blob in layer.inputs if blob in self._failures]
        if layer.kind in self.custom:
            reasons.append(f"it follows the custom layer {layer.name}, which cannot be run")
        if reasons:
            self._failures |= dict.fromkeys(layer.outputs, reasons[0])

    def is_constant(self, *blobs: str) -> bool:
        return not any(self._sources[blob] for blob in blobs)

    def known_shape(self, blob: str) -> Shape | None:
        return self._shapes.get(blob)

    def shape(self, blob: str) -> Shape:
        if blob not in self._shapes:
            raise Unsupported(f"a shape is not known: {self._failures[blob]}")
        return self._shapes[blob]

    def operand(self, blob: str, shape: Shape) -> Entry:
        """The case-file keys of a blob that is seen as having `shape`."""
        return operand(shape, self._values.get(blob), self.is_constant(blob))

    def response(self, layer: Layer, level: float) -> Array | None:
        """What a layer alone makes of an input that is all `level`, or None without its weights.

        Where a layer's weights lie in the .bin depends on all layers before it, so ncnn finds them.
        """
        if self._net is None or not self.weights:
            return None
        flat = np.full([1, *self.shape(layer.inputs[0])[1:]], level, np.float32)
        with self._net.create_extractor() as extractor:
            extractor.input(layer.inputs[0], self._mat(flat))
            return _extracted(extractor, layer.outputs[0])

    def resolve(self, wanted: Collection[str], before_run: Callable[[], None]) -> None:
        """Learns the shapes of these blobs and the values of the constant ones."""
        if not self.request.shapes and not self.request.files:
            for layer in self.layers:
                self._shapes |= _hinted_shapes(layer)
        runnable = [blob for blob in self._sources if blob in wanted and blob not in self._failures]
        fed = frozenset[str]().union(*(self._sources[blob] for blob in runnable))
        self._set_input_shapes()
        if open_inputs := sorted(fed - self._shapes.keys()):
            raise self.request.needs_shapes(dict.fromkeys(open_inputs, _OPEN_IMAGE))
        absent = "" if self.ncnn else "running the model needs ncnn installed"
        if reason := self.request.cannot_run or absent:
            self._failures |= dict.fromkeys(runnable, reason)
        elif runnable:
            feeds = {blob: self.request.feed(blob, self._shapes[blob], "float32") for blob in fed}
            before_run()
            self._run(runnable, feeds)

    def _set_input_shapes(self) -> None:
        for blob, layer in self.inputs.items():
            # ncnn takes an input of any shape, so the user's replaces the file's.
            if given := self.request.given_shape(blob, None):
                if len(given) > 5:
                    raise UserError(f"{self.request.path}: input {blob} has at most four axes, and a batch")
                self._shapes[blob] = given if len(given) > 3 else [1, *given]
            elif declared := _declared_shape(layer):
                self._shapes[blob] = declared

    def _run(self, wanted: Sequence[str], feeds: dict[str, Array]) -> None:
        self._load()
        with self._net.create_extractor() as extractor:
            extractor.set_light_mode(False)
            for blob, fed in feeds.items():
                extractor.input(blob, self._mat(fed))
            for blob in wanted:
                if (array := _extracted(extractor, blob)) is None:
                    self._shapes.pop(blob, None)
                    self._failures[blob] = f"ncnn did not compute {blob} at these input shapes"
                    continue
                self._shapes[blob] = list(array.shape)
                if self.weights and self.is_constant(blob):
                    self._values[blob] = array

    def _load(self) -> None:
        self._net = net = self.ncnn.Net()
        # A run for shapes need not be fast, and these would round the constants on some CPUs.
        net.opt.use_fp16_storage = net.opt.use_fp16_arithmetic = net.opt.use_fp16_packed = False
        net.opt.use_winograd_convolution = False
        net.opt.num_threads = 1
        loadable = [
            replace(layer, kind="Noop", written={}) if layer.kind in self.custom else layer
            for layer in self.layers
        ]
        if net.load_param_mem(_text(loadable)):
            raise self._first_refused(loadable).mistake("ncnn refuses its parameters")
        if net.load_model(str(self.weights) if self.weights else self.ncnn.DataReaderFromEmpty()):
            if self.weights:
                raise UserError(
                    f"{self.weights}: it does not hold the weights that {self.request.path} lists"
                )
            raise UserError(f"{self.request.path}: ncnn cannot set its layers up without their weights")

    def _first_refused(self, layers: Sequence[Layer]) -> Layer:
        alone = (layer for layer in layers if self.ncnn.Net().load_param_mem(_text([layer])))
        return next(alone, layers[0])

    def _mat(self, array: Array) -> Any:
        return self.ncnn.Mat(np.ascontiguousarray(array), batch_index=0).clone()


def operand(shape: Shape, values: Array | None, constant: bool) -> Entry:
    """The case-file keys of an input. A constant without `values` gets seeded ones."""
    tensor: Entry = {"shape": list(shape)}
    if values is not None:
        tensor["values"] = values.reshape(shape)
    if constant:
        tensor["constant"] = True
    return tensor


def _extracted(extractor: Any, blob: str) -> Array | None:
    status, mat = extractor.extract(blob)
    return None if status or mat.empty() else np.array(mat.numpy(batch_index=0))


def _text(layers: Sequence[Layer]) -> str:
    blobs = {blob for layer in layers for blob in (*layer.inputs, *layer.outputs)}
    return "\n".join([str(MAGIC), f"{len(layers)} {len(blobs)}", *(layer.line() for layer in layers), ""])


def _declared_shape(layer: Layer) -> Shape | None:
    """The shape that an Input layer states. It leaves out, or gives as 0, the axes that it lacks."""
    lengths = {axis: length for axis in AXIS_NAMES[4] if (length := layer.integer(axis)) > 0}
    axes = AXIS_NAMES.get(len(lengths), ())
    return [1, *(lengths[axis] for axis in axes)] if lengths and set(axes) == set(lengths) else None


def _hinted_shapes(layer: Layer) -> dict[str, Shape]:
    hints = [int(text) if text.isdecimal() else 0 for text in layer.array(SHAPE_HINTS)]
    step = len(hints) // max(len(layer.outputs), 1)
    if step not in (4, 5):
        return {}
    shapes = {}
    for position, blob in enumerate(layer.outputs):
        rank, *lengths = hints[position * step : (position + 1) * step]
        by_axis = dict(zip("whdc" if step == 5 else "whc", lengths, strict=True))
        shape = [by_axis.get(axis, 0) for axis in AXIS_NAMES.get(rank, ())]
        if shape and all(shape):
            shapes[blob] = [1, *shape]
    return shapes

"""The layers of a .param file. People edit these by hand, so each mistake is reported with its line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conformance.core.errors import UserError
from conformance.formats.ncnn.layers import PARAMETER_IDS
from conformance.formats.ncnn.param import ARRAY_KEY, MAGIC
from conformance.formats.nodes import as_typed

MAX_FILE_BYTES = 16 * 2**20

_WHOLE = re.compile(r"[+-]?[0-9]{1,10}")
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_COUNT = re.compile(r"[0-9]{1,9}")
_PAIR = re.compile(r"(-?[0-9]{1,5})=(.+)")
# A parameter's text is in quotes if it holds spaces.
_WORD = re.compile(r'-?[0-9]+="[^"]*"|\S+')


@dataclass
class Layer:
    """One line of the file. Reading a parameter raises `UserError` if ncnn would misread it."""

    kind: str
    name: str
    inputs: list[str]
    outputs: list[str]
    written: dict[int, str]
    """The text of each parameter, by its key as written."""
    place: str
    """The file and the line."""

    def has(self, name: str) -> bool:
        return self._id(name) in self.written

    def integer(self, name: str, default: int = 0) -> int:
        text = self.written.get(self._id(name), str(default))
        if not _WHOLE.fullmatch(text):
            raise self.mistake(f"{name} needs a whole number, not {text}")
        return int(text)

    def number(self, name: str, default: float) -> float:
        text = self.written.get(self._id(name))
        return default if text is None else self._number(name, text)

    def numbers(self, name: str) -> list[float]:
        texts = self.array(self._id(name))
        numbers = [self._number(name, text) for text in texts]
        # An array gets the type of its last element, and ncnn keeps the bits of the others.
        whole = [bool(_WHOLE.fullmatch(text)) for text in texts]
        if any(number and is_whole != whole[-1] for number, is_whole in zip(numbers, whole, strict=True)):
            raise self.mistake(f"ncnn misreads {name} {','.join(texts)}: give each number a decimal point")
        return numbers

    def array(self, parameter_id: int) -> list[str]:
        """An array's elements. It is written after its length under a key of its own, or plainly."""
        if counted := self.written.get(ARRAY_KEY - parameter_id):
            return _elements(counted)[1:]
        return _elements(self.written.get(parameter_id, ""))

    def mistake(self, problem: str) -> UserError:
        return UserError(f"{self.place}: layer {self.name}: {problem}")

    def line(self) -> str:
        counts = [str(len(self.inputs)), str(len(self.outputs))]
        pairs = [f"{key}={text}" for key, text in self.written.items()]
        return " ".join([self.kind, self.name, *counts, *self.inputs, *self.outputs, *pairs])

    def _id(self, name: str) -> int:
        return PARAMETER_IDS[self.kind][name]

    def _number(self, name: str, text: str) -> float:
        if not _DECIMAL.fullmatch(text):
            raise self.mistake(f"{name} needs a number such as 0.5, not {text}")
        return as_typed(float(text))


def read_layers(path: Path) -> list[Layer]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    text = path.read_text("utf-8-sig", errors="replace")
    lines = [
        (f"{path}:{number}", words)
        for number, line in enumerate(text.split("\n"), 1)
        if (words := _WORD.findall(line))
    ]
    if len(lines) < 2 or lines[0][1] != [str(MAGIC)]:
        place = lines[0][0] if lines else f"{path}:1"
        raise UserError(f"{place}: an ncnn .param file is text in UTF-8 that starts with the line {MAGIC}")
    if any(words[0] == "pnnx.Input" for _, words in lines):
        raise UserError(
            f"{path}: this is pnnx's own graph; scan the .ncnn.param file that it writes beside it"
        )
    layers = [_layer(place, words) for place, words in lines[2:]]
    _check_blobs(layers)
    _check_counts(*lines[1], layers)
    return layers


def _layer(place: str, words: Sequence[str]) -> Layer:
    if len(words) < 4 or not all(map(_COUNT.fullmatch, words[2:4])):
        raise UserError(
            f"{place}: a layer starts with its type, its name, and its counts of inputs and outputs"
        )
    inputs_end = 4 + int(words[2])
    outputs_end = inputs_end + int(words[3])
    layer = Layer(words[0], words[1], [*words[4:inputs_end]], [*words[inputs_end:outputs_end]], {}, place)
    if len(words) < outputs_end or any(map(_PAIR.fullmatch, words[4:outputs_end])):
        raise layer.mistake(f"it names fewer blobs than its {words[2]} inputs and {words[3]} outputs")
    for word in words[outputs_end:]:
        if not (pair := _PAIR.fullmatch(word)):
            raise layer.mistake(f"expected a parameter such as 0=1 after its blobs, not {word}")
        key, value = int(pair[1]), pair[2]
        if key <= ARRAY_KEY and _elements(value)[:1] != [str(len(_elements(value)) - 1)]:
            raise layer.mistake(f"the array {word} must start with the count of its elements")
        layer.written[key] = value
    return layer


def _elements(text: str) -> list[str]:
    return text.removesuffix(",").split(",") if text else []


def _check_blobs(layers: Sequence[Layer]) -> None:
    made: set[str] = set()
    for layer in layers:
        if missing := [blob for blob in layer.inputs if blob not in made]:
            raise layer.mistake(f"no earlier layer has the output {missing[0]}")
        if repeated := made.intersection(layer.outputs):
            raise layer.mistake(f"an earlier layer has the output {min(repeated)} too")
        made.update(layer.outputs)


def _check_counts(place: str, words: Sequence[str], layers: Sequence[Layer]) -> None:
    """ncnn trusts the counts, so it would leave out the last layers. Extra blobs are harmless."""
    if len(words) != 2 or not all(map(_COUNT.fullmatch, words)):
        raise UserError(f"{place}: expected the count of layers and the count of blobs")
    blobs = sum(len(layer.outputs) for layer in layers)
    if int(words[0]) != len(layers) or int(words[1]) < blobs:
        raise UserError(
            f"{place}: the counts are {' '.join(words)}, but there are {len(layers)} layers and {blobs} blobs"
        )

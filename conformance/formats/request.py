"""What the user says about a model's inputs, and the made-up values for the rest."""

import math
import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from conformance.core.errors import UserError
from conformance.core.schema.fields import MAX_ELEMENTS
from conformance.core.schema.spelling import suggestion
from conformance.core.schema.tensor_files import read_array, read_tensor
from conformance.core.tensors import DTYPES, FLOATS, Array, numpy_dtype

Declared = Sequence[int | str] | None
"""A shape as a model states it: an open length is its name, or empty. None if even the rank is open."""

FROM_A_RUN = "Some shapes come from one run. Inputs without --input held made-up values."


@dataclass
class ScanRequest:
    path: str
    shapes: dict[str, list[int]] = field(default_factory=dict)
    """The shapes from `--shape`, by the name of an input or of an open length."""
    files: dict[str, str] = field(default_factory=dict)
    """The files from `--input`, which hold the values of inputs, by name."""
    cannot_run: str = ""
    """The reason that the model must not be run, or empty if it may be."""

    @classmethod
    def parse(cls, path: Path, shapes: Sequence[str], files: Sequence[str]) -> "ScanRequest":
        request = cls(str(path))
        for text in shapes:
            name, _, lengths = text.rpartition("=")
            parts = re.split(r"\s*[x,X]\s*", lengths.strip(" []()"))
            if not name or not all(re.fullmatch(r"[1-9][0-9]{0,8}", part) for part in parts):
                raise UserError(f"--shape {text}: write it as NAME=1x3x224x224, or NAME=8 for a named length")
            request.shapes[name] = list(map(int, parts))
        for text in files:
            name, _, file = text.partition("=")
            if not name or not file:
                raise UserError(f"--input {text}: write it as NAME=FILE.npy")
            request.files[name] = file
        return request

    def check_names(self, inputs: Collection[str], lengths: Collection[str] = ()) -> None:
        for option, given, known in (
            ("--shape", self.shapes, [*inputs, *lengths]),
            ("--input", self.files, inputs),
        ):
            for name in given:
                if name not in known:
                    hint = suggestion(name, known) if known else "it has none"
                    raise UserError(f"{option}: {self.path} has no input {name}; {hint}")
                if name not in inputs and len(self.shapes[name]) != 1:
                    raise UserError(f"{option}: {name} is one length, so it takes one number")

    def given_shape(self, name: str, declared: Declared) -> list[int] | None:
        """The whole shape that the user gave this input, if any."""
        shape = self.shapes.get(name)
        if shape is None and name in self.files:
            shape = list(read_array(Path(self.files[name])).shape)
        if shape is None:
            return None
        if declared is not None and (
            len(shape) != len(declared)
            or any(isinstance(own, int) and own != given for own, given in zip(declared, shape, strict=True))
        ):
            raise UserError(f"{self.path}: input {name} has shape {shown(declared)}, not {shown(shape)}")
        return shape

    def needs_shapes(self, inputs: Mapping[str, Declared]) -> UserError:
        return UserError(
            *(
                f"{self.path}: input {name} has the open shape {shown(declared)}; give it with --shape "
                f"{name}={_template(declared)}"
                for name, declared in inputs.items()
            )
        )

    def feed(self, name: str, shape: Sequence[int], dtype: str) -> Array:
        if name in self.files:
            return read_tensor(Path(self.files[name]), tuple(shape), dtype)
        if math.prod(shape) > MAX_ELEMENTS:
            raise UserError(f"{self.path}: input {name} is past the limit of {MAX_ELEMENTS:,} elements")
        random = np.random.default_rng(zlib.crc32(name.encode()))
        if dtype in FLOATS:
            return random.random(tuple(shape), np.float32).astype(numpy_dtype(dtype))
        # Bytes hold pixels or codes. Wider integers may be indices or lengths, for which only 1 is safe.
        if dtype in ("uint8", "int8"):
            return random.integers(0, 256, tuple(shape), np.uint8).view(dtype)
        return np.ones(shape, dtype if dtype in DTYPES else np.str_)


def _template(shape: Declared) -> str:
    """The shape as `--shape` takes it, with N for each open length."""
    if not shape:
        return "N"
    return "x".join(str(length) if isinstance(length, int) else "N" for length in shape)


def shown(shape: Declared) -> str:
    if shape is None:
        return "of any rank"
    return f"[{', '.join('?' if length == '' else str(length) for length in shape)}]"


def is_whole(shape: Declared) -> bool:
    return shape is not None and all(isinstance(length, int) for length in shape)

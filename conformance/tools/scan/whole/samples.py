"""The inputs on which a model is judged."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from conformance.core.tensors import FLOATS, INTEGERS, Array, numpy_dtype
from conformance.formats.request import ScanRequest, is_whole
from conformance.tools.scan.whole.expected import Expected, NoBaseline
from conformance.tools.scan.whole.flow import Flow
from conformance.tools.scan.whole.model import Runner, Tensors

_USERS = "your inputs"
_LARGEST_FLOAT = 2
_LARGEST_INTEGER = 9
# A few values may all miss a fault, so tiny inputs are drawn several times.
_ENOUGH_VALUES, _MOST_DRAWS = 24, 12
_COPYING = ("identity", "cast", "reshape", "transpose", "squeeze", "unsqueeze", "expand_dims", "flatten")


@dataclass
class Sample:
    """One set of inputs, and what the model should make of it. The backends share it."""

    label: str
    feeds: Tensors
    baseline: Runner | None
    problem: str = ""
    """Why nothing is `expected`."""
    doubt: str = ""
    """Why what is `expected` may be wrong."""
    may_be_invalid: bool = False
    """The inputs are made up, and the baseline loads the model but fails on them."""

    @cached_property
    def expected(self) -> Expected | None:
        if self.baseline is None:
            return None
        # LiteRT has MediaPipe's custom ops only in its default delegate.
        for as_written in (True, False) if self.baseline.backend.target.builtin == "litert" else (True,):
            try:
                return Expected(replace(self.baseline, as_written=as_written), self.feeds)
            except NoBaseline as reason:
                self.problem = f"the baseline does not run the model ({reason})"
                self.may_be_invalid = reason.loaded and self.label != _USERS
        return None

    @property
    def suits_the_model(self) -> bool:
        """False if the baseline shows that the model is not meant for such inputs."""
        outputs = self.expected.outputs.values() if self.expected else ()
        return bool(outputs) and all(np.isfinite(array).all() for array in outputs)


def input_sets(request: ScanRequest, flow: Flow) -> dict[str, Tensors]:
    """The values of the model's inputs, by what the user is told of them."""
    types = {name: flow.type(name) for name in flow.outline.inputs}
    if missing := {name: each.shape for name, each in types.items() if not is_whole(each.shape)}:
        raise request.needs_shapes(dict(missing))
    usual = {
        name: request.feed(name, [int(length) for length in each.shape or ()], each.dtype)
        for name, each in types.items()
    }
    made_up = [name for name in usual if name not in request.files]
    if not made_up:
        return {_USERS: usual}
    sets = {"made-up inputs": usual}
    drawn = 0
    for draw in range(1, _MOST_DRAWS + 1):
        signed = {name: x for name in made_up if (x := _signed(name, usual[name], flow, draw)) is not None}
        if not signed or drawn >= _ENOUGH_VALUES:
            break
        sets["made-up inputs of both signs" + (f", draw {draw}" if drawn else "")] = usual | signed
        drawn += max(x.size for x in signed.values()) or _ENOUGH_VALUES
    return sets


def _signed(name: str, usual: Array, flow: Flow, draw: int) -> Array | None:
    """Values of both signs, on which the ways to round a quotient differ. None if they may not be valid."""
    random, dtype = np.random.default_rng([draw, zlib.crc32(name.encode())]), usual.dtype.name
    if dtype in FLOATS:
        return np.asarray(random.uniform(-_LARGEST_FLOAT, _LARGEST_FLOAT, usual.shape)).astype(
            numpy_dtype(dtype)
        )
    if dtype in ("uint8", "int8") or not _is_operand(name, flow):
        return None
    if dtype not in INTEGERS:
        return np.asarray(random.integers(0, 2, usual.shape)).astype(dtype)
    signs = random.choice([1] if dtype.startswith("u") else [-1, 1], usual.shape)
    return np.asarray(signs * random.integers(1, _LARGEST_INTEGER + 1, usual.shape)).astype(dtype)


def _is_operand(name: str, flow: Flow) -> bool:
    """Whether integers go into a node of ours as they are. Any others may be indices, lengths or masks."""
    copies = {name}
    for step in flow.steps:
        if step.kind.lower() in _COPYING and step.inputs[0] in copies:
            copies.update(own for own in step.outputs if flow.type(own).dtype not in FLOATS)
    return any(copies.intersection(node.inputs) for node in flow.nodes.values())

"""A model's nodes as a case file, with duplicates merged and large constants beside it."""

import hashlib
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import yaml

from conformance.core.errors import UserError
from conformance.core.results.folder import replacing, write_whole, writing
from conformance.core.results.wording import printable
from conformance.core.schema.loader import FORMAT
from conformance.core.tensors import Array
from conformance.formats.nodes import Entry, Node

MOST_INLINE_VALUES = 16

_STAMP = "# Written by conformance scan, which replaces this file only while it is unchanged: "
_NAMES_IN_NOTE = 5
_LONGEST_NAME = 120


@dataclass
class MergedCase:
    """One case, and the nodes that it states."""

    name: str
    entry: Entry
    nodes: list[Node] = field(default_factory=list)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _array_digest(array: Array) -> str:
    return _digest(f"{array.dtype}{array.shape}".encode() + array.tobytes())


def merge(nodes: Sequence[Node]) -> list[MergedCase]:
    """Gives nodes that compute the same one case.

    A case's name comes from what it computes, so it outlives a change elsewhere in the model.
    """
    cases: dict[str, MergedCase] = {}
    for node in nodes:
        if entry := node.entry:
            key = _digest(json.dumps(entry, sort_keys=True, default=_array_digest).encode())
            shape = entry["inputs"][0]["shape"] if "inputs" in entry else entry["feature"]
            what = entry.get("operation") or entry.get("mode") or entry["op"]
            name = f"{what}-{'x'.join(map(str, shape)) or 'scalar'}-{key[:10]}"
            cases.setdefault(key, MergedCase(name, entry)).nodes.append(node)
    return list(cases.values())


def short(name: str) -> str:
    """A name from a model, fit for one line."""
    name = printable(name).replace("\n", "\\n")
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


def check_replaceable(path: Path) -> None:
    if not path.exists() and not path.is_symlink():
        return
    with writing(path):
        stamp, _, body = path.read_bytes().partition(b"\n")
    if stamp != (_STAMP + _digest(body)).encode():
        raise UserError(f"{path} is not a scan's, or has been edited; move it, or choose another --cases")


def write_cases(path: Path, cases: Sequence[MergedCase]) -> None:
    check_replaceable(path)
    entries = []
    for case in cases:
        entry: Entry = {"name": case.name, "note": _note(case.nodes)} | case.entry
        if "inputs" in entry:
            entry["inputs"] = [_stored(tensor, path) for tensor in entry["inputs"]]
        entries.append(entry)
    # Through JSON, so that no shared list becomes an anchor.
    content = json.loads(json.dumps({"format": FORMAT, "cases": entries}))
    text = yaml.dump(content, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None, width=110)
    write_whole(path, f"{_STAMP}{_digest(text.encode())}\n{text}")


def _note(nodes: Sequence[Node]) -> str:
    names = [short(node.name) for node in nodes[:_NAMES_IN_NOTE]]
    note = f"{short(nodes[0].kind)} {', '.join(names)}"
    if len(nodes) > len(names):
        note += f" and {len(nodes) - len(names)} more"
    return note


def _stored(tensor: Entry, path: Path) -> Entry:
    """An input as the case file at `path` holds it: with few values inline, or many in a file nearby."""
    if "values" not in tensor:
        return tensor
    array = tensor["values"]
    # Neither YAML nor .npy holds bfloat16, and float32 holds each of its values.
    if array.dtype.name == "bfloat16":
        array = array.astype(np.float32)
    if array.size <= MOST_INLINE_VALUES:
        return tensor | {"values": array.ravel().tolist()}
    content = io.BytesIO()
    np.save(content, np.ascontiguousarray(array))
    file = path.parent / f"{path.stem}-constants" / f"{_array_digest(array)}.npy"
    with writing(file):
        if not file.exists():
            with replacing(file) as draft:
                draft.write_bytes(content.getvalue())
        elif file.read_bytes() != content.getvalue():
            raise UserError(f"{file} has been changed; move it, or choose another --cases")
    rest = {key: value for key, value in tensor.items() if key != "values"}
    return rest | {"file": file.relative_to(path.parent).as_posix()}

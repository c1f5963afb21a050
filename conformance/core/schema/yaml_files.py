"""Reads the YAML that users write, within limits, keeping the line of every value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import yaml
from yaml import MarkedYAMLError, YAMLError, events, nodes

from conformance.core.errors import UserError

MAX_FILE_BYTES = 32 * 2**20
MAX_NESTING = 32
MAX_ALIASED_VALUES = 5_000_000

Location = Sequence[str | int]

_HINTS = {
    b"\t": "indent with spaces, not tabs",
    "\N{NO-BREAK SPACE}".encode(): "replace the no-break space here or on the line above with a plain one",
    b"```": "remove the Markdown fence",
}
_TEXT_TAG = "tag:yaml.org,2002:str"
_TEXT_KEYS = ("name", "note", "id", "version", "versions")
_PLAIN_TAGS = {
    f"tag:yaml.org,2002:{kind}" for kind in ("str", "int", "float", "bool", "null", "seq", "map", "merge")
}


class _Loader(yaml.CSafeLoader):
    """libyaml with YAML 1.2's scalars: `1e-3` and `010` are decimal numbers, `no` and dates are text."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _kind, _pattern, _first in (
    ("null", r"~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", r"true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", r"[-+]?[0-9]+(_[0-9]+)*|0x[0-9a-fA-F]+|0o[0-7]+", "-+0123456789"),
    ("float", r"[-+]?((\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|\.(?i:inf|nan))", "-+.0123456789"),
    ("merge", "<<", "<"),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_kind}", re.compile(f"(?:{_pattern})$"), list(_first))
_Loader.add_constructor(
    "tag:yaml.org,2002:int", lambda _, node: int(node.value, 0 if node.value[1:2] in ("x", "o") else 10)
)


@dataclass(frozen=True)
class Document:
    path: Path
    data: Any
    root: nodes.Node | None
    anchor_holders: frozenset[str] = frozenset()
    """The top-level keys under which an anchor is defined."""

    def line(self, location: Location) -> tuple[int, bool]:
        """The line of the deepest part of `location` that exists, and whether all of it does."""
        node, line = self.root, self.root.start_mark.line if self.root else 0
        for part in location:
            if isinstance(node, nodes.MappingNode):
                # Merged keys come first, so the last match is the one in force.
                found = [pair for pair in node.value if pair[0].value == str(part)][-1:]
            elif isinstance(node, nodes.SequenceNode) and isinstance(part, int):
                found = [(item, item) for item in node.value[part : part + 1]]
            else:
                found = []
            if not found:
                return line + 1, False
            line, node = found[0][0].start_mark.line, found[0][1]
        return line + 1, True

    def problem(self, location: Location, message: str) -> str:
        return f"{self.path}:{self.line(location)[0]}: {message}"


def read_yaml(path: Path, problems: list[str], verbatim: Sequence[str] = ()) -> Document:
    """Keys come back in lower case, except below the keys in `verbatim`.

    Duplicate keys are added to `problems`, so that they are reported with whatever else is wrong.
    """
    try:
        with path.open("rb") as file:
            text = file.read(MAX_FILE_BYTES + 1)
        if len(text) > MAX_FILE_BYTES:
            raise UserError(f"{path}:1: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        anchors = _check_limits(path, text)
        roots = [root for root in yaml.compose_all(text, _Loader) if root.value != ""]
        if len(roots) > 1:
            raise UserError(
                f"{path}:{roots[1].start_mark.line + 1}: a second YAML document; a file holds one"
            )
        if not roots:
            return Document(path, None, None)
        _Tidier(path, problems, verbatim).visit(roots[0], fold=True)
        holders = frozenset(
            key.value
            for key, value in (roots[0].value if isinstance(roots[0], nodes.MappingNode) else ())
            if any(key.start_mark.index <= anchor <= value.end_mark.index for anchor in anchors)
        )
        return Document(path, _Loader("").construct_document(roots[0]), roots[0], holders)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from error
    except MarkedYAMLError as error:
        raise UserError(_syntax_problem(path, text, error)) from error
    except YAMLError as error:
        line = text[: getattr(error, "position", 0)].count(b"\n") + 1
        reason = getattr(error, "reason", error)
        raise UserError(f"{path}:{line}: not UTF-8 or UTF-16 text ({reason}); save it as UTF-8") from error
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(f"{path}:1: a value cannot be read as its YAML type: {error}") from error


def read_value(text: str) -> Any:
    """One value typed on a command line, as a file would have it. Raises `ValueError`."""
    try:
        _check_limits(Path(), text.encode())
        return yaml.load(text, _Loader)
    except (YAMLError, UserError) as error:
        raise ValueError(f"cannot read {text.strip()!r} as a YAML value") from error


def _syntax_problem(path: Path, text: bytes, error: MarkedYAMLError) -> str:
    mark = error.problem_mark or error.context_mark
    assert mark is not None
    message = f"{path}:{mark.line + 1}: invalid YAML: {error.problem}"
    if "nesting depth" in message:
        return f"{path}:{mark.line + 1}: nested deeper than the limit of {MAX_NESTING}"
    if error.context and error.context_mark:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    nearby = b"\n".join(text.splitlines()[max(mark.line - 1, 0) : mark.line + 1])
    return "; ".join([message, *(hint for sign, hint in _HINTS.items() if sign in nearby)])


def _check_limits(path: Path, text: bytes) -> list[int]:
    """Works on the event stream, before anything recursive sees the document. Returns where anchors stand."""
    positions = []
    anchored: dict[str, tuple[int, int]] = {}
    open_nodes: list[tuple[str | None, int]] = []
    deepest = [0]
    count = aliased = 0
    for event in yaml.parse(text, _Loader):
        if getattr(event, "anchor", None) and event.start_mark and not isinstance(event, events.AliasEvent):
            positions.append(event.start_mark.index)
        if isinstance(event, events.ScalarEvent):
            count += 1
            if event.anchor:
                anchored[event.anchor] = (1, 0)
            continue
        here = f"{path}:{event.start_mark.line + 1}" if event.start_mark else str(path)
        if isinstance(event, events.CollectionStartEvent):
            anchored.pop(event.anchor or "", None)
            open_nodes.append((event.anchor, count))
            deepest.append(len(open_nodes))
            count += 1
        elif isinstance(event, events.CollectionEndEvent):
            (anchor, start), depth = open_nodes.pop(), deepest.pop()
            deepest[-1] = max(deepest[-1], depth)
            if anchor:
                anchored[anchor] = (count - start, depth - len(open_nodes))
        elif isinstance(event, events.AliasEvent):
            if event.anchor not in anchored:
                raise UserError(f"{here}: *{event.anchor} needs a finished &{event.anchor} above it")
            size, height = anchored[event.anchor]
            count, aliased = count + size, aliased + size
            deepest[-1] = max(deepest[-1], len(open_nodes) + height)
        if deepest[-1] > MAX_NESTING:
            raise UserError(f"{here}: nested deeper than the limit of {MAX_NESTING}")
        if aliased > MAX_ALIASED_VALUES:
            raise UserError(f"{here}: aliases expand past the limit of {MAX_ALIASED_VALUES:,} values")
    return positions


class _Tidier:
    """Folds the case of keys, drops and reports duplicates, and keeps names as typed."""

    def __init__(self, path: Path, problems: list[str], verbatim: Sequence[str]) -> None:
        self.path, self.problems, self.verbatim = path, problems, verbatim
        self.seen: set[int] = set()

    def visit(self, node: nodes.Node, fold: bool) -> None:
        if node.tag not in _PLAIN_TAGS:
            raise UserError(f"{self.path}:{node.start_mark.line + 1}: the YAML tag {node.tag} is not allowed")
        if isinstance(node, nodes.ScalarNode) or id(node) in self.seen:
            return
        self.seen.add(id(node))
        if isinstance(node, nodes.SequenceNode):
            for item in node.value:
                self.visit(item, fold)
        else:
            node.value = self._unique_pairs(node, fold)

    def _unique_pairs(self, node: nodes.Node, fold: bool) -> list[tuple[nodes.Node, nodes.Node]]:
        pairs: dict[str, tuple[nodes.Node, nodes.Node]] = {}
        for key, value in node.value:
            here = f"{self.path}:{key.start_mark.line + 1}"
            if not isinstance(key, nodes.ScalarNode):
                raise UserError(f"{here}: a key must be plain text")
            if key.value != "<<":
                key.tag, key.value = _TEXT_TAG, key.value.lower() if fold else key.value
            self.visit(value, fold and key.value not in self.verbatim)
            if key.value in _TEXT_KEYS and value.tag.endswith(("int", "float", "bool")):
                value.tag = _TEXT_TAG
            first = pairs.setdefault(key.value, (key, value))[0]
            if first is not key:
                self.problems.append(
                    f"{here}: duplicate key {key.value}; first on line {first.start_mark.line + 1}"
                )
        return list(pairs.values())

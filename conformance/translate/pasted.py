"""Reads a pasted call as data. None of it is ever executed: only names and literals are taken from it."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from conformance.errors import UserError

LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Name:
    """Anything that is not a literal: a variable, a constant of the framework, or an expression."""

    text: str

    def __repr__(self) -> str:
        return self.text

    @property
    def last(self) -> str:
        return self.text.rpartition(".")[2]


@dataclass(frozen=True)
class Pasted:
    function: str
    positional: Sequence[Any]
    keywords: Mapping[str, Any]

    def bound(self, parameters: Sequence[str]) -> dict[str, Any]:
        """The arguments by name, in the order in which they were written."""
        if len(self.positional) > len(parameters):
            raise UserError(f"{self.function}: give the arguments after the first {len(parameters)} by name")
        named = dict(zip(parameters, self.positional, strict=False))
        if twice := named.keys() & self.keywords.keys():
            raise UserError(f"{self.function}: {min(twice)} is given twice")
        return named | dict(self.keywords)


def calls_in(text: str, values: Mapping[str, Any]) -> Iterator[Pasted]:
    """Every call in the text, outermost first. `values` stand in for variables."""
    if len(text) > LONGEST_TEXT:
        raise UserError(f"the call is longer than {LONGEST_TEXT:,} characters; paste the one call alone")
    text = textwrap.dedent(text).strip().strip("`").removeprefix(">>> ").removeprefix("return ")
    # As this project prints an ONNX node, and a node's attributes on their own.
    text = re.sub(r"\), opset (\d+)$", r", opset=\1)", text)
    if re.match(r"(mode|coordinate_transformation_mode|nearest_mode|scales|sizes)\s*=", text):
        text = f"onnx.Resize({text})"
    for node in ast.walk(_parsed(text)):
        if isinstance(node, ast.Call):
            keywords = {keyword.arg or "**": _value(keyword.value, values) for keyword in node.keywords}
            yield Pasted(ast.unparse(node.func), [_value(arg, values) for arg in node.args], keywords)


def read_values(settings: Sequence[str]) -> dict[str, Any]:
    """`NAME=VALUE` pairs. A value is read like an argument."""
    values = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        body = _parsed(text.strip()[:LONGEST_TEXT]).body
        if not equals or len(body) != 1 or not isinstance(body[0], ast.Expr):
            raise UserError(f"--set {setting}: write it as NAME=VALUE")
        values[name.strip()] = _value(body[0].value, {})
    return values


def _parsed(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        ast.unparse(tree)  # Recurses as deeply as anything that follows.
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise UserError(
            f"cannot read the call as Python: {getattr(error, 'msg', 'it nests too deeply')}"
        ) from None
    return tree


def _value(node: ast.expr, values: Mapping[str, Any]) -> Any:
    match node:
        case ast.Tuple(items):
            return tuple(_value(item, values) for item in items)
        case ast.List(items):
            return [_value(item, values) for item in items]
        case ast.Constant(None | bool() | int() | float() | str() as literal):
            return literal
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.BinOp(ast.Constant(int() | float() as top), ast.Div(), ast.Constant(int() as bottom)) if (
            bottom and abs(top) < 1e9
        ):
            return top / bottom
    text = ast.unparse(node)
    return values.get(text, Name(text))

"""Reads the calls that adapters write, in order to compare them and to show them."""

import ast
from contextlib import suppress
from itertools import groupby

from conformance.core.call import Call

# Adapters number their inputs: `x0` is the first array, and `a0` or `t0` is the framework's form of it.
_FIRST_INPUT, _SECOND_INPUT = ("x0", "a0", "t0"), ("x1", "a1", "t1")
_DIGITS_AND_POINTS = str.maketrans("", "", "0123456789.")


def reads_case(call: Call) -> bool:
    """Whether a call in Python is handed the case itself, as a plug-in's is."""
    tree = ast.parse("\n".join((call.build, call.feed, call.run)))
    return any(isinstance(node, ast.Name) and node.id == "case" for node in ast.walk(tree))


def same_but_for_numbers(first: str, second: str) -> bool:
    return first.translate(_DIGITS_AND_POINTS) == second.translate(_DIGITS_AND_POINTS)


def as_people_write(text: str, op: str) -> str:
    """The call on one image instead of a list of them, with its inputs named `x`, or `a` and `b`."""
    first, second = ("x", "x") if op == "resize" else ("a", "b")
    names = dict.fromkeys(_FIRST_INPUT, first) | dict.fromkeys(_SECOND_INPUT, second)
    return "".join(names.get(word, word) for word in _words(_on_one_image(text)))


def _on_one_image(text: str) -> str:
    with suppress(SyntaxError):
        match ast.parse(text, mode="eval").body:
            case ast.ListComp(call, [ast.comprehension(ast.Name("image"), ast.Name("images"))]):
                return ast.get_source_segment(text, call) or text
    return text


def _words(text: str) -> list[str]:
    """The words and what stands between them. Not every call is shown as Python, so `ast` cannot serve."""
    runs = groupby(text, lambda character: character.isalnum() or character == "_")
    return ["".join(run) for _, run in runs]

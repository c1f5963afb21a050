"""A results file without digests is from a release that stored nested secrets in clear."""

import ast
import csv
from contextlib import suppress
from typing import Any

from conformance.core.results.records import Header
from conformance.core.secrecy import Secrets, secrets_of

FREE_TEXT = ("call", "message", "diagnosis", "cause", "detail", "reproducer")


def stored_options(argument: str) -> dict[str, Any]:
    """The options of a header's `argument`, with the nesting that it spells out."""
    _, *pairs = next(
        csv.reader([" ".join(argument.splitlines())], escapechar="\\", quoting=csv.QUOTE_NONE), None
    ) or [""]
    options: dict[str, Any] = {}
    for key, _, value in (pair.partition("=") for pair in pairs):
        options[key] = value
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if value.startswith("{"):
                options[key] = ast.literal_eval(value)
    return options


def secrets_in_clear(header: Header) -> Secrets | None:
    if "digests" in header:
        return None
    found = {
        one for info in header["backends"].values() for one in secrets_of(stored_options(info["argument"]))
    }
    return Secrets(found) if found else None

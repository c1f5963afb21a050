"""Jinja2 for every page: HTML is escaped automatically, Markdown by the `md` and `code` filters."""

import math
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from conformance.core.results.scoring import Score
from conformance.core.results.wording import counted
from conformance.report import GENERATOR
from conformance.report.states import STATES

_HERE = Path(__file__).parent


def percent(part: int, whole: int) -> str:
    """The share is rounded down, so that only the whole is 100%."""
    return f"{math.floor(1000 * part / whole) / 10:g}%" if whole else "\N{EN DASH}"


def spelled_out(score: Score, taken_only: bool = False) -> str:
    """The score as counts of cases, without any rate."""
    counts = {
        "conforming": score.conforming,
        "with a bug": score.violating,
        "with a difference": score.differing,
    }
    if not taken_only:
        counts |= {
            "inconclusive": score.inconclusive,
            "with no native op": score.composed,
            "unsupported": score.declined,
            "not run": score.not_run,
        }
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count) or "no case"


def _one_line(text: object) -> str:
    return "".join(char if char.isprintable() else " " for char in " ".join(str(text).split()))


def markdown_text(text: object) -> str:
    """One line that Markdown shows as it is: no markup, table cell, link, mention or emoji."""
    line = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]", r"\\\g<0>", _one_line(text))
    line = line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # GitHub links these even when escaped, unless something stands between.
    return re.sub(r"[@#]|:(?=//|\w+:)|(?<=www)\.", r"\g<0>&#8203;", line)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_code(text: object) -> str:
    """A code span for a table cell."""
    line = _one_line(text).replace("|", "\\|")
    fence = _fence(line, 1)
    pad = " " if "`" in line else ""
    return f"{fence}{pad}{line}{pad}{fence}" if line else ""


def markdown_block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _asset(*names: str) -> Markup:
    return Markup("\n".join((_HERE / "assets" / name).read_text(encoding="utf-8") for name in names))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=select_autoescape(("html", "svg")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {
        "asset": _asset,
        "symbols": {state.name: state.symbol for state in STATES},
        "mark": Markup(f'<meta name="generator" content="{GENERATOR}">'),
        "link": lambda **view: "#" + urlencode(view, errors="backslashreplace"),
    }
    environment.filters |= {
        "counted": counted,
        "percent": percent,
        "spelled_out": spelled_out,
        "grouped": "{:,}".format,
        "md": markdown_text,
        "code": markdown_code,
        "fenced": markdown_block,
    }
    return environment


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)

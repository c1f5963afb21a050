"""Writes any text into Markdown, so that it shows as it is."""

import re

WEB_ADDRESS = re.compile(r"(https?://[^\s<>|]*[^\s<>|.,;:)])")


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


def markdown_links(text: str) -> str:
    """Like `markdown_text`, but each web address becomes a link."""
    parts = WEB_ADDRESS.split(_one_line(text))
    # `markdown_text` drops the blanks at the ends of each part.
    written = [
        f"<{part}>" if place % 2 else re.sub(r"\S.*\S|\S", lambda words: markdown_text(words[0]), part)
        for place, part in enumerate(parts)
    ]
    return "".join(written)

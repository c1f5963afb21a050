"""Error messages, matched whole. A blank such as `<number>` stands for the part that varies."""

import re

_BLANKS = {
    # A 32-bit status code has at most eight digits.
    "<address>": r"0x[0-9a-fA-F]{9,16}\b",
    "<number>": r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?",
    "<numbers>": r"-?\d+(?:[, x]+-?\d+)*",
    "<word>": r"\w+",
    "<version>": r"\d[\w.+-]*",
    "<path>": r"[^\s:]+",
}


def _on_one_line(message: str) -> str:
    return " ".join(message.split())


def lasting_form(message: str) -> str:
    """The message as it will recur: only its memory addresses are left open."""
    return re.sub(_BLANKS["<address>"], "<address>", _on_one_line(message))


def is_message(pattern: str, message: str) -> bool:
    parts = re.split(f"({'|'.join(_BLANKS)})", _on_one_line(pattern))
    expression = "".join(
        f"(?:{_BLANKS[part]}|{part})" if part in _BLANKS else re.escape(part) for part in parts
    )
    return re.fullmatch(expression, _on_one_line(message)) is not None

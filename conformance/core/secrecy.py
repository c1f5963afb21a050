"""Finds the secrets among a backend's options, and takes them out of any text."""

import base64
import html
import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any
from urllib.parse import quote, quote_plus, unquote

MASK = "***"

Place = tuple[str, ...]
"""The keys and positions that lead to a value among the options."""

_SECRET_NAME = re.compile(
    r"token|secret|passw(or)?d|passphrase|passcode|credential|authorization|cookie|bearer|keys?$"
    r"|(api|access|private|license|signing|ssh)_?key|(db|user|admin|root|ssh)pass$"
    r"|(^|_)(pass|pwd?|pin|auth|login|creds?|jwt|otp|psk|sig|signature)$"
    r"|(^|_)(auth|key|pin)_(code|data|header|value)$"
)
_VALUE = r"""(?P<value>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:(?i:bearer|basic|token) +)?[^\s&;"']+)"""
# As in `--token=x`, `TOKEN=x`, `?token=x`, `Authorization: Bearer x`, `"token": "x"` and `--token x`.
_NAMED_VALUES = (
    re.compile(rf"""(?<![\w-])(?=(?P<name>[\w-]+)["']? ?[=:] *{_VALUE})"""),
    re.compile(rf"(?<![\w-])(?=(?P<name>-[\w-]+) +(?!-){_VALUE})"),
)
_URL_PASSWORD = re.compile(r"(?<=://)[^\s/:@]*:(?P<value>[^\s/]+)@")
_UNNAMED_VALUES = (
    _URL_PASSWORD,
    re.compile(r"(?<!\w)[\w.-]*:(?!//)(?P<value>\S+)@[\w\[]"),  # user:password@host
    re.compile(r"://[^\s/:@]*:(?P<value>\S+)@"),  # A password with a slash in it.
    re.compile(r"https?://(?P<value>[^\s/:@]+)@"),  # A token in place of the user.
    re.compile(rf"\bsshpass +-p *{_VALUE}"),
    re.compile(rf"(?<!\S)(?:-[uU]|--user)\b.*? -[pP] *{_VALUE}"),  # Without a user, -p may mean anything.
    re.compile(r"(?<!\S)(?:-u|--user)[ =][^\s:]*:(?P<value>\S+)"),
)
# This many characters in a row give a secret away, as when a message holds it shortened or wrapped.
_PIECE = 8
# A shorter secret is masked only where it stands alone: inside other words, the gaps would spell it out.
_SHORT = 4


def is_secret_name(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).strip("_0123456789").lower()
    return _SECRET_NAME.search(words) is not None


def secrets_within(text: str) -> set[str]:
    """The secrets that a URL, a command line or a header holds."""
    found = {match["value"] for pattern in _UNNAMED_VALUES for match in pattern.finditer(text)}
    for pattern in _NAMED_VALUES:
        found |= {match["value"] for match in pattern.finditer(text) if is_secret_name(match["name"])}
    found = {value[1:-1] if value[0] in "'\"" and value[0] == value[-1] else value for value in found}
    with suppress(ValueError):
        if (words := shlex.split(text)) != [text]:
            found |= _secrets_of_words(words)
    return {value for value in found if value.strip("*")}


def _secrets_of_words(words: list[str]) -> set[str]:
    found = {value for word in words for value in secrets_within(word)}
    found |= {value for name, value in pairwise(words) if _is_secret_flag(name) and value[:2] != "--"}
    for name, _, value in (word.partition("=") for word in words):
        if re.fullmatch(r"[\w-]+", name) and is_secret_name(name) and not re.search(r"[&;]\w+=| -", value):
            found.add(value)
    return found


def _is_secret_flag(word: str) -> bool:
    return re.fullmatch(r"-[\w-]+", word) is not None and is_secret_name(word)


def replace_secrets(value: Any, change: Callable[[Place, Any, set[str]], Any]) -> Any:
    """A copy of the options. `change` gets each value that holds secrets, with its place and those."""

    def visit(value: Any, place: Place, secret: bool, nearby: set[str]) -> Any:
        if isinstance(value, Mapping):
            # A pair may be written out, as in {name: Authorization, value: x}.
            named = any(is_secret_name(str(value.get(key))) for key in ("name", "key"))
            return {
                key: visit(
                    item,
                    (*place, key),
                    secret or is_secret_name(str(key)) or (named and key == "value"),
                    set(),
                )
                for key, item in value.items()
            }
        if isinstance(value, list):
            words = [str(item) for item in value if not isinstance(item, Mapping | list)]
            nearby = secrets_within(shlex.join(words))
            if len(value) == len(words) == 2 and words[0].replace("-", "_").isidentifier():
                nearby |= {words[1]} if is_secret_name(words[0]) else set()
            return [visit(item, (*place, str(index)), secret, nearby) for index, item in enumerate(value)]
        if value is None or isinstance(value, bool) or not (text := str(value)).strip(" *"):
            return value
        held = secrets_within(text) | {one for one in nearby if Secrets([one]).scrub(text) != text}
        held |= {text} if secret else set()
        return change(place, value, held) if held else value

    return visit(value, (), False, set())


def masked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as they may be stored."""

    def mask(_: Place, value: Any, held: set[str]) -> str:
        return MASK if str(value) in held else Secrets(whole=held).scrub(str(value))

    copy: dict[str, Any] = replace_secrets(options, mask)
    return copy


def secrets_of(options: Mapping[str, Any]) -> set[str]:
    found: set[str] = set()
    replace_secrets(options, lambda _place, _value, held: found.update(held))
    return found


def inherited_secrets() -> set[str]:
    """Those that a backend may take from the environment. A path or a short setting is none."""
    return {
        value
        for name, value in os.environ.items()
        if is_secret_name(name) and len(value) >= _PIECE and not os.path.exists(value)  # noqa: PTH110
    }


def without_secrets(text: str) -> str:
    """For text that the user wrote, before it is known which options it sets."""
    return Secrets(secrets_within(text)).scrub(text)


class Secrets:
    def __init__(self, values: Iterable[str] = (), whole: Iterable[str] = (), mask: str = MASK) -> None:
        """Parts of `values` are masked too; those in `whole` only as a whole."""
        self.mask = mask
        self._pieces: set[str] = set()
        exact = {spelling for value in whole for spelling in _spellings(value)}
        for value in values:
            for spelling in _spellings(value):
                # The parts of a key file's path are those of many other paths.
                if len(spelling) < _PIECE or os.path.exists(value):  # noqa: PTH110
                    exact.add(spelling)
                else:
                    self._pieces.update(_pieces_of(spelling))
        patterns = map(_pattern, sorted(exact, key=len, reverse=True))
        self._exact = re.compile(f"(?=({'|'.join(patterns)}))", re.IGNORECASE) if exact else None

    def scrub(self, text: str) -> str:
        spans = [match.span("value") for match in _URL_PASSWORD.finditer(text)] if "@" in text else []
        if self._exact:
            spans += [match.span(1) for match in self._exact.finditer(text)]
        if self._pieces:
            spans += [(at, at + _PIECE) for at, piece in enumerate(_pieces_of(text)) if piece in self._pieces]
        parts: list[str] = []
        kept_from = 0
        for start, end in sorted(spans):
            if start > kept_from or not parts:
                parts += [text[kept_from:start], self.mask]
            kept_from = max(kept_from, end)
        return "".join([*parts, text[kept_from:]])

    def scrub_data(self, value: Any) -> Any:
        """Scrubs every string of JSON data."""
        if isinstance(value, dict):
            return {key: self.scrub_data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.scrub_data(item) for item in value]
        return self.scrub(value) if isinstance(value, str) else value


def _pieces_of(text: str) -> Iterator[str]:
    return (text[start : start + _PIECE].lower() for start in range(len(text) - _PIECE + 1))


def _pattern(spelling: str) -> str:
    if len(spelling) >= _SHORT:
        return re.escape(spelling)
    alike = r"\d" if spelling.isdigit() else r"[^\W_]"
    return rf"(?:(?<!{alike})|(?<=\\[nrt])){re.escape(spelling)}(?!{alike})"


def _spellings(value: str) -> set[str]:
    """The ways in which code quotes or encodes a value."""
    plain = {value, value.strip(), unquote(value), re.sub(r"(?i)^(bearer|basic|token) +", "", value)}
    quoted = plain | {spelling for text in plain for spelling in _quoted(text)}
    spellings = quoted | {spelling for text in quoted for spelling in _quoted(text)}
    for data in (text.encode(errors="replace") for text in plain):
        spellings |= {quote(data), quote(data, safe=""), quote_plus(data)}
        if len(data) >= _SHORT:
            spellings |= {data.hex(), base64.b64encode(data).decode().rstrip("=")}
            # Within longer data, as in a Basic header, it may start at any of three offsets.
            for start in range(3):
                groups = data[start : len(data) - (len(data) - start) % 3]
                spellings.add(base64.b64encode(groups).decode())
    return spellings - {""}


def _quoted(text: str) -> set[str]:
    return {
        repr(text)[1:-1],
        repr(f'"{text}')[2:-1],  # Beside a double quote, Python escapes the single ones.
        ascii(text)[1:-1],
        repr(text.encode(errors="replace"))[2:-1],
        json.dumps(text)[1:-1],
        json.dumps(text, ensure_ascii=False)[1:-1],
        text.replace("/", "\\/"),
        text.replace("'", "'\"'\"'"),
        text.replace("'", "''"),
        html.escape(text),
    }

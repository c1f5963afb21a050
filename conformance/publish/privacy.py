"""Takes out of a run what belongs to the machine and its user: paths, logs and option values."""

import re
from pathlib import PurePath
from typing import Any, cast

from conformance.engine.targets import Target, builtin_adapter
from conformance.errors import UserError
from conformance.results.records import Result

# The folders of an absolute path. A slash that follows a word, as in a case id or a URL, starts none.
_FOLDERS = re.compile(
    r"""(?:file://|(?<![\w./:)\]<*])~?)/(?:[\w.+@~-]+(?: [\w.+@~-]+)?/)+(?=[\w.])|\b[A-Z]:\\(?:[\w. -]+\\)+"""
)
# In a script these only look like paths: its first line, and its embedded data.
_VERBATIM = re.compile(r"""(\A#!/usr/bin/env |b64decode\((?:\s*"[\w+/=]*")+)""")
_PLAIN_WORD = re.compile(r"[\w.:-]{1,24}")
_PRIVATE_OPTIONS = ("import", "module", "command", "dir")
# A shorter value could be any word or number of a message.
_SHORTEST_SECRET = 6
_FREE_TEXT = ("call", "message", "diagnosis", "cause", "entry", "reproducer")


class Censor:
    """For one backend, given how it was named on the command line."""

    def __init__(self, argument: str) -> None:
        try:
            target = Target.parse(argument)
        except UserError:
            target = Target(backend="BACKEND")
        public = {key: value for key, value in target.options.items() if _is_public(target, key, str(value))}
        hidden = {key: str(value) for key, value in target.options.items() if key not in public}
        hidden |= {"python": target.python} if target.python else {}
        self._secrets = sorted(
            ((value, key.upper()) for key, value in hidden.items() if len(value) >= _SHORTEST_SECRET),
            key=lambda pair: -len(pair[0]),
        )
        changes = {
            "backend": PurePath(target.backend).name,
            "python": target.python and "PYTHON",
            "options": {key: public.get(key, key.upper()) for key in target.options},
        }
        self.argument = target.model_copy(update=changes).argument()
        """With a placeholder for each private value."""

    def text(self, text: str) -> str:
        parts = _VERBATIM.split(text)
        return "".join(part if place % 2 else self._censored(part) for place, part in enumerate(parts))

    def _censored(self, text: str) -> str:
        for secret, placeholder in self._secrets:
            text = text.replace(secret, placeholder)
        return _FOLDERS.sub(".../", text) if "/" in text or "\\" in text else text

    def result(self, result: Result) -> Result:
        kept: dict[str, Any] = dict(result)
        kept.pop("detail", None)
        for key in kept.keys() & _FREE_TEXT:
            kept[key] = self._within(kept[key])
        return cast(Result, kept)

    def _within(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key: PurePath(str(item)).name if key == "file" else self._within(item)
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self._within(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


def _is_public(target: Target, key: str, value: str) -> bool:
    """Only a plain word, given to an option that a built-in backend documents."""
    accepted = (builtin_adapter(target.builtin).accepts or ("provider",)) if target.builtin else ()
    return key in accepted and key not in _PRIVATE_OPTIONS and bool(_PLAIN_WORD.fullmatch(value))

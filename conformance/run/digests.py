"""Digests of all that decides a backend's verdicts, beside the cases."""

import hashlib
import hmac
import json
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from conformance.core.results.records import Digests
from conformance.core.secrecy import masked, secrets_of
from conformance.run.backend import Backend
from conformance.run.workers.sources import digest_of_files, with_imports

_PACKAGE = Path(__file__).parents[1]
_NOT_CODE = ("cases", "benchmarks", "__pycache__")
# A backend writes to such a file as it runs.
_WRITTEN = re.compile(r"(?<![a-z])(log|logfile|trace|out|output|dump|cache)(?![a-z])", re.IGNORECASE)


def digests(backend: Backend, case_ids: Sequence[str]) -> Digests:
    """`case_ids` are those that the run gives to the backend."""
    target = backend.target
    loaded = backend.about.get("code", {}) if backend.adapter.speaks_python else {}
    # Two checkouts of one project differ in the paths that a config file makes absolute.
    options = json.dumps(masked(target.options), sort_keys=True).replace(f"{Path.cwd()}/", "./")
    found = Digests(
        suite=_suite(),
        options=_digest([target.builtin or target.backend.rpartition(":")[2], options]),
        source=loaded.get("source", ""),
        known=digest_of_files(target.known),
        supports=_digest(backend.supports),
        libraries=loaded.get("libraries", ""),
        files=digest_of_files(_named_files(backend)),
        limits=_digest([backend.timeout, backend.given_memory_limit]),
        cases=_digest(sorted(case_ids)),
    )
    # Anyone could try short secrets against a plain hash.
    if secrets_of(target.options) and (key := _private_key()):
        given = json.dumps(target.options, sort_keys=True).encode()
        found["secrets"] = hmac.digest(key, given, "sha256").hex()[:16]
        found["secrets_key"] = _digest(key.hex())
    return found


def _private_key() -> bytes | None:
    """A random key, made once for each user of a machine; None where it cannot be kept."""
    path = platformdirs.user_cache_path("conformance") / "digest-key"
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # Linked into place whole, since several workers may get here at once.
            with (
                tempfile.NamedTemporaryFile(dir=path.parent, buffering=0) as draft,
                suppress(FileExistsError),
            ):
                draft.write(secrets.token_bytes(32))
                path.hardlink_to(draft.name)
        return path.read_bytes()
    except OSError:
        return None


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


@cache
def _suite() -> str:
    files = []
    for folder, folders, names in os.walk(_PACKAGE, followlinks=True):
        folders[:] = [name for name in folders if name not in _NOT_CODE]
        files += [Path(folder, name) for name in names if not name.startswith(".")]
    return digest_of_files(files)


def _named_files(backend: Backend) -> set[Path]:
    """A program, and the files that its command line or an option names."""
    options, adapter = masked(backend.target.options), backend.adapter
    words = list(_words(options))
    if not adapter.speaks_python:
        program, *arguments = masked({"command": list(adapter.command())})["command"]
        words += [shutil.which(program) or program, *_words(arguments)]
    files = {Path(word) for word in words if os.path.isfile(word)}  # noqa: PTH113
    if not adapter.live:
        files.update(*(Path(options["outputs"]).glob(name) for name in ("*/output*", "*/unsupported.txt")))
    return files | with_imports(file for file in files if file.suffix == ".py")


def _words(value: Any, name: str = "") -> Iterator[str]:
    """`name` is the option's, or the flag before the value."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _words(item, key)
    elif isinstance(value, list):
        for before, item in zip([name, *value], value, strict=False):
            yield from _words(item, before if str(before).startswith("-") else name)
    elif isinstance(value, str):
        flag, _, rest = value.rpartition("=")
        if not _WRITTEN.search(f"{name} {flag}") and not rest.endswith(".log"):
            yield rest
            # A shell's command, as after `sh -c`.
            if len(words := value.split()) > 1:
                yield from _words(words, name)

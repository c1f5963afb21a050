"""Converted files on disk, shared by all of a user's runs and workers."""

import fcntl
import os
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

MOST_BYTES = 2**29
# A file takes at least a block of the disk.
_BLOCK = 4096
# The folder is measured again each time that this share of its limit has been written.
_TRIMS_PER_FILL = 16
_LOCKS = "locks"


class Cache:
    """Bytes by key, a hexadecimal digest. A damaged entry reads as a missing one.

    An entry appears whole or not at all. Past `most_bytes`, those that were used longest ago go.
    """

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        """Raises `OSError` if the folder cannot be written."""
        self.folder, self.most_bytes = folder, most_bytes
        folder.mkdir(parents=True, exist_ok=True)
        self._locks = os.open(folder / _LOCKS, os.O_RDWR | os.O_CREAT, 0o600)
        self._until_trim = 0

    def get(self, key: str) -> bytes | None:
        try:
            value = zlib.decompress((self.folder / key).read_bytes())
        except (OSError, zlib.error):
            return None
        with suppress(OSError):
            os.utime(self.folder / key)
        return value

    def put(self, key: str, value: bytes) -> None:
        """A full disk costs only the entry."""
        packed, unfinished = zlib.compress(value), self.folder / f"{key}.{os.getpid()}"
        with suppress(OSError):
            unfinished.write_bytes(packed)
            unfinished.replace(self.folder / key)
        self._until_trim -= max(len(packed), _BLOCK)
        if self._until_trim < 0:
            self._trim()

    def claim(self, key: str, wait: bool = False) -> bool:
        """Whether this process now has the key to itself, until `release` or its own end."""
        try:
            fcntl.lockf(self._locks, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB), 1, _place(key))
        except (BlockingIOError, PermissionError):
            return False
        return True

    def release(self, key: str) -> None:
        fcntl.lockf(self._locks, fcntl.LOCK_UN, 1, _place(key))

    def _trim(self) -> None:
        self._until_trim = self.most_bytes // _TRIMS_PER_FILL
        entries = []
        for path in self.folder.iterdir():
            with suppress(OSError):  # Another process may be trimming too.
                status = path.stat()
                entries.append((status.st_mtime, max(status.st_size, _BLOCK), path))
        room = self.most_bytes - self._until_trim
        for _, size, path in sorted(entries, reverse=True):
            room -= size
            if room < 0 and path.name != _LOCKS:
                with suppress(OSError):
                    path.unlink()


def _place(key: str) -> int:
    """The byte of the lock file that stands for a key."""
    return int(key[:14], 16)


@cache
def users_cache() -> Cache:
    """The cache in the user's cache folder. Where that is read-only, one that ends with the process."""
    try:
        return Cache(user_cache_path("conformance") / "conversions")
    except OSError:
        return Cache(Path(_scratch().name))


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="conformance-")

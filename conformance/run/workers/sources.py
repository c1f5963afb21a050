"""Finds the code that a user's backend runs, so that a change to it can be told."""

from __future__ import annotations

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_INSTALLED = {"site-packages", "dist-packages"}
_LOADS_BY_NAME = {"import_module", "__import__", "spec_from_file_location", "run_path", "run_module"}
_MAPS = Path("/proc/self/maps")


def digest_of_files(files: Iterable[Path]) -> str:
    """A digest of the files' names and contents, whatever folders they lie in."""
    digests = []
    for file in files:
        digest = hashlib.sha256(file.name.encode(errors="replace"))
        with suppress(OSError), file.open("rb") as stream:
            while block := stream.read(2**20):
                digest.update(block)
        digests.append(digest.digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]


def loaded_code() -> dict[str, str]:
    """Digests of the user's own Python files, and of the packages and libraries that this process loaded."""
    files = set()
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] not in ("conformance", "__main__", "numpy"):
            # A lazy module would load itself on a plain look at its attributes.
            with suppress(AttributeError, KeyError, TypeError, ValueError, OSError):
                files.add(Path(object.__getattribute__(module, "__dict__")["__file__"]).resolve())
    own = with_imports(
        (file for file in files if file.suffix == ".py" and _is_users(file)),
        [folder for folder in map(Path, sys.path) if _is_users(folder.resolve())],
    )
    packages = {file for file in files if file.suffix == ".py" and _INSTALLED & set(file.parts)}
    libraries = {file for file in _mapped_libraries() if _is_users(file)}
    return {"source": digest_of_files(own), "libraries": digest_of_files(packages | libraries)}


def _is_users(path: Path) -> bool:
    system = (sysconfig.get_path("stdlib"), "/usr/lib", "/usr/lib64", "/lib", "/lib64")
    in_system = any(path.is_relative_to(Path(folder).resolve()) for folder in system)
    return not in_system and not _INSTALLED & set(path.parts)


def _mapped_libraries() -> set[Path]:
    """The shared libraries that this process has loaded, but for a driver's cache of compiled kernels."""
    lines = _MAPS.read_text(errors="replace").splitlines() if _MAPS.exists() else []
    paths = {Path(line[line.index("/") :]) for line in lines if "/" in line}
    return {
        path for path in paths if ".so" in path.suffixes and ".cache" not in path.parts and path.is_file()
    }


def with_imports(files: Iterable[Path], folders: Iterable[Path] = ()) -> set[Path]:
    """The files, and all that they may import, even in a function, from beside them or the folders."""
    folders, waiting, found = list(folders), list(files), set()
    while waiting:
        if (file := waiting.pop().resolve()) not in found and file.is_file():
            found.add(file)
            waiting += _candidates(file, [file.parent, *folders])
    return found


def _candidates(file: Path, folders: list[Path]) -> Iterator[Path]:
    """Each path at which a module that the file imports could lie."""
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(alias.name, folders)
        elif isinstance(node, ast.ImportFrom):
            bases = list(file.parents)[node.level - 1 : node.level] if node.level else folders
            for alias in node.names:
                yield from _module_files(f"{node.module or ''}.{alias.name}", bases)
        elif getattr(node, "attr", getattr(node, "id", None)) in _LOADS_BY_NAME:
            # Which module it will be is not known until then.
            yield from file.parent.glob("*.py")
            yield from file.parent.glob("[!.]*/*.py")


def _module_files(name: str, folders: list[Path]) -> Iterator[Path]:
    for place in folders:
        for part in filter(None, name.split(".")):
            if part == "conformance":
                return
            yield place / f"{part}.py"
            place /= part
            yield place / "__init__.py"

"""Loads an object of the user's. Workers and reproducers get this text: use only the standard library."""

import importlib
import importlib.util
import sys
from pathlib import Path
from typing import Any


def load_object(target: str) -> Any:
    """The object that `module:Name` or `path/file.py:Name` names. With no name, it is the module itself."""
    source, _, name = target.rpartition(":")
    if source.endswith(".py"):
        path = Path(source).resolve()
        # As for a script, the files beside it can be imported.
        sys.path.insert(0, str(path.parent))
        module_name = path.stem if path.stem not in sys.modules else f"_plugin_{path.stem}"
        spec = importlib.util.spec_from_file_location(module_name, path)
        assert spec is not None
        assert spec.loader is not None
        found: Any = importlib.util.module_from_spec(spec)
        sys.modules[module_name] = found
        spec.loader.exec_module(found)
    else:
        sys.path.append(str(Path.cwd()))
        found = importlib.import_module(source)
    for part in filter(None, name.split(".")):
        found = getattr(found, part)
    return found

"""Turns what `--source` names into a model. That runs the user's code, so only a worker calls `load`."""

import importlib.util
import inspect
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from conformance.core.errors import UserError
from conformance.tools.scan.source.tracing import Tracer

_TORCH_FILES = (".pt2", ".pt", ".pth", ".ts", ".torchscript")
_KERAS_FILES = (".keras", ".h5", ".hdf5")
_FORMS = (
    f"file.py:name, a SavedModel's folder, or a file that ends in {', '.join(_TORCH_FILES + _KERAS_FILES)}"
)


def split(source: str) -> tuple[Path, str]:
    """The file or folder, and the name in it. Raises `UserError` unless it has a known form and exists."""
    file, _, name = source.rpartition(":")
    path, name = (Path(file), name) if file.lower().endswith(".py") else (Path(source), "")
    if not path.exists():
        raise UserError(f"--source {path}: no such file")
    if path.name == "saved_model.pb":
        path = path.parent
    is_saved = (path / "saved_model.pb").is_file() or path.suffix.lower() in _TORCH_FILES + _KERAS_FILES
    if not name and not is_saved:
        raise UserError(f"--source {source}: give {_FORMS}")
    return path.absolute(), name


def _framework(is_torch: bool) -> ModuleType:
    return import_module(f"{__package__}.{'torch' if is_torch else 'tensorflow'}_model")


def load(source: str) -> Tracer:
    path, name = split(source)
    if name:
        module = _imported(path)
        model = _built(module, name)
        framework = _framework(_is_torch(model, module))
    else:
        framework = _framework(path.suffix.lower() in _TORCH_FILES)
        model = framework.load(path)
    tracer: Tracer = framework.tracer(model, path)
    return tracer


def _imported(path: Path) -> ModuleType:
    # As when the user runs the file, it can import its neighbours.
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None:
        raise UserError(f"{path} is not a Python file")
    module = sys.modules.setdefault(path.stem, importlib.util.module_from_spec(spec))
    if module.__spec__ is not spec:
        module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _built(module: ModuleType, name: str) -> Any:
    """A model, a function of tensors, or what a class or a function gives when called without arguments."""
    if not hasattr(module, name):
        raise UserError(f"{module.__file__} defines no {name}")
    found = getattr(module, name)
    if inspect.isclass(found) or (inspect.isfunction(found) and _needs_no_arguments(found)):
        found = found()
    if type(found).__name__ == "ExportedProgram":
        return found.module()
    if not callable(found) and not hasattr(found, "signatures"):
        raise UserError(f"{name} gives {type(found).__name__}, which is not a model")
    if _is_torch_module(found):
        found.eval()
    return found


def _needs_no_arguments(function: Any) -> bool:
    return all(each.default is not each.empty for each in inspect.signature(function).parameters.values())


def _is_torch_module(model: Any) -> bool:
    return "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module)


def _is_torch(model: Any, module: ModuleType) -> bool:
    """A plain function belongs to the framework that its file imports."""
    imported = {"torch", "tensorflow"} & sys.modules.keys()
    if not imported:
        raise UserError(f"{module.__file__} imports neither torch nor tensorflow")
    if len(imported) == 1:
        return "torch" in imported
    if inspect.isfunction(model):
        used = inspect.getclosurevars(model).globals.values()
        return any(
            (getattr(each, "__module__", None) or getattr(each, "__name__", "")).startswith("torch")
            for each in used
        )
    return _is_torch_module(model) or type(model).__module__.startswith("torch")

"""Runs a user's model file on a backend, through the runtime's own importer and in the backend's worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from conformance.backends import _model_files
from conformance.core.tensors import Array
from conformance.formats.nodes import TensorType
from conformance.formats.variant import Variant
from conformance.run.backend import Backend

SECONDS = 300.0
"""Allowed for loading a model, and again for running it, unless the backend has a timeout of its own."""


@dataclass(frozen=True)
class FileRun:
    """What came of giving a model file to a runtime."""

    status: Literal["ok", "unsupported", "error", "crash", "timeout"]
    loaded: bool = True
    """False if it went wrong before the model ran."""
    message: str = ""
    tensors: dict[str, Array] = field(default_factory=dict)
    """By name. Strings, sequences and maps are left out."""
    seconds: list[float] = field(default_factory=list)
    """The time of each timed run."""


def imports(backend: Backend, path: Path) -> bool:
    """Whether the backend, in the release that it has, has an importer for files of this format."""
    name, suffix = backend.target.builtin or "", path.suffix.lower()
    runtime = _model_files.RUNTIMES.get(name)
    if runtime is None or suffix not in runtime.suffixes:
        return False
    reply, _ = backend.invoke("list_suffixes", {}, [], SECONDS, _model_files.source(name))
    return suffix in reply.get("suffixes", runtime.suffixes)


def run_model_file(
    backend: Backend,
    path: Path,
    feeds: Mapping[str, Array],
    wanted: Sequence[str] = (),
    *,
    replaced: Mapping[str, Array] | None = None,
    types: Mapping[str, TensorType] | None = None,
    as_written: bool = False,
    timed_runs: int = 0,
) -> FileRun:
    """Runs the file once with the runtime's default settings, and returns the model's outputs.

    The backend must be ready, and the file one that it `imports`. A crash or a hang is only a status.

    `wanted` names tensors, inner ones or outputs, to return instead. The runtime then gets a copy of the
    model, in which it cannot fuse them away, so only a run without `wanted` shows what users get.
    Some ONNX importers need the `types` of those tensors, which a reader's outline has.
    The readers of each tensor in `replaced` get that value; a wanted one is still returned as computed.
    `as_written` turns off what the runtime does for speed. `timed_runs` are further runs, for `seconds`.
    """
    replaced = replaced or {}
    with TemporaryDirectory(prefix="conformance-") as folder:
        variant = _variant(path, Path(folder), feeds, wanted, replaced, types or {})
        if variant:
            replaced = {}
        else:
            variant = Variant(path, dict(feeds), {name: name for name in wanted})
        job = {
            "path": str(variant.path.absolute()),
            "fed": list(variant.feeds),
            "wanted": list(variant.outputs),
            "replaced": list(replaced),
            "as_written": as_written,
            "options": dict(backend.target.options),
        }
        source = _model_files.source(backend.target.builtin or "")
        arrays = [*variant.feeds.values(), *replaced.values()]
        reply, _ = backend.invoke("load_model", job, arrays, SECONDS, source)
        if reply["status"] != "ok":
            return FileRun(reply["status"], False, reply["message"].replace(folder, str(path.parent)))
        reply, arrays = backend.invoke("run_model", {"timed_runs": timed_runs}, [], SECONDS)
    if reply["status"] != "ok":
        return FileRun(reply["status"], message=reply["message"])
    names = [variant.outputs.get(name, name) for name in reply["names"]]
    return FileRun("ok", tensors=dict(zip(names, arrays, strict=True)), seconds=reply["seconds"])


def _variant(
    path: Path,
    folder: Path,
    feeds: Mapping[str, Array],
    wanted: Sequence[str],
    replaced: Mapping[str, Array],
    types: Mapping[str, TensorType],
) -> Variant | None:
    """ONNX and .tflite files are cut here. Each other format has one runtime, which cuts it itself."""
    if path.suffix.lower() == ".onnx":
        from conformance.formats.onnx.variant import variant as onnx_variant

        return onnx_variant(path, folder, feeds, wanted, replaced, types)
    if path.suffix.lower() == ".tflite":
        from conformance.formats.tflite.variant import variant as tflite_variant

        return tflite_variant(path, folder, feeds, wanted, replaced)
    return None

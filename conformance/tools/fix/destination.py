"""The fixed model's files. They replace only what an earlier fix wrote and nobody has changed since."""

import glob
import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx import ModelProto

from conformance.core.errors import UserError
from conformance.core.results.folder import replacing, writing
from conformance.formats.onnx.reading.graph import external_entries, external_files, in_running_order

_STAMP = "conformance.fix"


def check_destination(model: Path, out: Path) -> None:
    if model.suffix.lower() != ".onnx":
        raise UserError(f"--fix rewrites ONNX models only, and {model} is not one")
    if out.suffix.lower() != ".onnx":
        raise UserError(f"--fix {out}: the name must end in .onnx")
    with writing(out):
        if out.exists() and model.exists() and out.samefile(model):
            raise UserError(f"--fix {out}: that is the model itself; choose another name")
        own = _files_of_an_earlier_fix(out)
        for path in (out, *out.parent.glob(f"{glob.escape(out.name)}.data*")):
            if (path.exists() or path.is_symlink()) and path.name not in own:
                raise UserError(f"{path} was not written by --fix, or has been changed; choose another name")


def _files_of_an_earlier_fix(out: Path) -> set[str]:
    with suppress(DecodeError):
        if out.is_file() and not out.is_symlink():
            model = onnx.load_model(out, "protobuf", load_external_data=False)
            if _unstamp(model) == _digest(model):
                return {out.name, *(entry.value for entry in external_entries(model))}
    return set()


def _unstamp(model: ModelProto) -> str:
    """Removes the stamp, and returns it."""
    for position, entry in enumerate(model.metadata_props):
        if entry.key == _STAMP:
            return str(model.metadata_props.pop(position).value)
    return ""


def _digest(model: ModelProto) -> str:
    return hashlib.sha256(model.SerializeToString(deterministic=True)).hexdigest()[:16]


class Draft:
    """The fixed model in a scratch folder, under its final names, so that the bytes tried are those kept."""

    def __init__(self, model: Path, out: Path, folder: Path) -> None:
        self.source, self.out, self.path = model, out, folder / out.name
        stored = onnx.load_model(model, "protobuf", load_external_data=False)
        order = [list(node.output) for node in stored.graph.node], len(stored.functions)
        self.original = tidy = in_running_order(stored)
        self.is_tidied = order != ([list(node.output) for node in tidy.graph.node], len(tidy.functions))
        """Functions were inlined or nodes reordered, which alone may mend it."""
        _unstamp(self.original)
        locations = sorted(external_files(self.original, model))
        self.data = {own: f"{out.name}.data{number or ''}" for number, own in enumerate(locations)}
        own_files = {(model.parent / location).resolve() for location in locations}
        if not own_files.isdisjoint(out.with_name(name).resolve() for name in self.data.values()):
            raise UserError(f"--fix {out}: {model} keeps its data in that model's files; choose another name")
        for location, name in self.data.items():
            shutil.copyfile(model.parent / location, folder / name)
        for entry in external_entries(self.original):
            entry.value = self.data[entry.value]

    def write(self, model: ModelProto) -> None:
        model.metadata_props.add(key=_STAMP, value=_digest(model))
        self.path.write_bytes(model.SerializeToString())

    def keep(self) -> None:
        check_destination(self.source, self.out)
        for name in (*self.data.values(), self.out.name):
            with replacing(self.out.with_name(name)) as file:
                shutil.copyfile(self.path.with_name(name), file)

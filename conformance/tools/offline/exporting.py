"""Writes cases as plain vectors, and as ONNX test folders where ONNX can state them."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from onnx import numpy_helper

from conformance.api import Unsupported
from conformance.core.errors import UserError
from conformance.core.judging.trial import Trial
from conformance.core.names import file_name
from conformance.core.results.folder import locked, write_whole, writing
from conformance.core.schema.case import Case
from conformance.core.schema.loader import case_files, corpus_hash
from conformance.core.tensors import Array, to_layout
from conformance.formats.onnx.writing import models
from conformance.formats.onnx.writing.graph import Model
from conformance.reference.accepted import FULL_PRECISION
from conformance.run.settings import Settings
from conformance.tools.offline.manifest import MANIFEST_NAME, ONNX_TESTS, SOURCES, VECTORS, Manifest


def export(settings: Settings, folder: Path) -> Counter[str]:
    """Returns how many `vectors` and `onnx` folders were written, and how many `sweeps` were left out."""
    files = case_files(settings.case_paths)
    cases = settings.loader().load_all(files)
    if not cases:
        raise UserError("nothing to export: no case is selected; see --tier, --op, --case and --where")
    settings.check_selection(cases)
    precision = settings.specification.precision if settings.specification else FULL_PRECISION
    counts, vectors = Counter[str](), {}
    with locked(folder), writing(folder):
        # Outputs left over from other cases or an earlier build would be judged as this one's.
        if any(folder.iterdir()):
            raise UserError(f"{folder} is not empty; export into a new folder")
        for case in cases:
            if next(case.steps()) is not case:
                counts["sweeps"] += 1
                continue
            trial, vectors[case.id] = Trial(case), file_name(case.id)
            [expected] = to_layout([trial.expectation(precision).at().nominal()], case.layout)
            _write_vectors(folder / VECTORS / vectors[case.id], trial, expected)
            counts["vectors"] += 1
            if model := _onnx_model(trial):
                _write_onnx(folder / ONNX_TESTS / vectors[case.id], model, trial, expected)
                counts["onnx"] += 1
        manifest = Manifest(
            format=1,
            corpus=corpus_hash(cases),
            tier=settings.tier,
            ops=settings.ops,
            patterns=settings.patterns,
            where=settings.where,
            profile=settings.profile,
            files=_copy_sources(files, cases, folder / SOURCES),
            vectors=vectors,
        )
        write_whole(folder / MANIFEST_NAME, manifest.model_dump_json(indent=1))
    return counts


def _write_vectors(folder: Path, trial: Trial, expected: Array) -> None:
    folder.mkdir(parents=True)

    def stored(name: str, tensor: Array) -> dict[str, Any]:
        (folder / name).write_bytes(tensor.tobytes())
        return {"file": name, "dtype": tensor.dtype.name, "shape": list(tensor.shape)}

    def inputs(step: Trial, prefix: str) -> list[dict[str, Any]]:
        return [stored(f"{prefix}input_{index}.bin", x) for index, x in enumerate(step.backend_inputs)]

    description: dict[str, Any] = {"id": trial.case.id, "case": trial.spec, "inputs": inputs(trial, "")}
    if trial.earlier:
        description["before"] = [inputs(step, f"before_{index}_") for index, step in enumerate(trial.earlier)]
    description["expected"] = stored("expected.bin", expected)
    (folder / "case.json").write_text(json.dumps(description) + "\n", encoding="utf-8")


def _onnx_model(trial: Trial) -> Model | None:
    """An ONNX test folder holds one run, so a case with `before` steps has none."""
    if trial.earlier:
        return None
    try:
        return models(trial.spec, trial.backend_inputs)[0]
    except Unsupported:
        return None


def _write_onnx(folder: Path, model: Model, trial: Trial, expected: Array) -> None:
    data = folder / "test_data_set_0"
    data.mkdir(parents=True)
    (folder / "model.onnx").write_bytes(model.serialized)
    for index, (name, tensor) in enumerate(model.feeds(trial.backend_inputs).items()):
        (data / f"input_{index}.pb").write_bytes(numpy_helper.from_array(tensor, name).SerializeToString())
    (data / "output_0.pb").write_bytes(numpy_helper.from_array(expected, "y").SerializeToString())


def _copy_sources(files: Sequence[Path], cases: Sequence[Case], folder: Path) -> list[str]:
    """Copies the case files and the tensors that they name, so that judging needs only the export."""
    named = [Path(os.path.normpath(file.absolute())) for file in files]
    tensors = {Path(os.path.normpath(x.file)) for case in cases for x in case.inputs if x.file}
    root = Path(os.path.commonpath([path.parent for path in (*named, *tensors)]))
    for path in (*named, *tensors):
        (folder / path.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / path.relative_to(root))
    return [path.relative_to(root).as_posix() for path in named]

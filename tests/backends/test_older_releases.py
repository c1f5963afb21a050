"""Each older release of ONNX Runtime and OpenCV shows the faults that its known divergences give it."""

import pytest

from conformance.core.known.entries import read_known
from tests.backends.examining import unexplained
from tests.cases import corpus
from tests.command_line import ROOT
from tests.needs import absent, installed


@pytest.mark.parametrize(
    ("name", "environment"),
    [
        ("onnxruntime", ".venv-oldest"),
        ("onnxruntime", ".venv-onnxruntime126"),
        *(
            (name, folder)
            for name in ("opencv", "opencv-dnn")
            for folder in (".venv-oldest", ".venv-opencv4")
        ),
    ],
)
def test_the_versions_of_each_entry_are_right(name, environment):
    """Too narrow a range leaves a failure new, and too wide a one leaves the entry stale."""
    if not (ROOT / environment).is_dir():
        absent(f"{environment} is not set up: run `make backends` and `make oldest`")
    with installed(f"{name},python={ROOT / environment}") as backend:
        entries = read_known(backend.target.built_in_files("known.yaml"))
        listed = {case for entry in entries for case in entry.listed} & corpus().keys()
        assert unexplained(backend, [*sorted(listed), "three-input-sum"]) == []

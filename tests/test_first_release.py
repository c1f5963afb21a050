"""Case, config and export files as the first release wrote and read them: format 1."""

import shutil
from pathlib import Path

import pytest

from tests.command_line import conformance


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("first-release"), tmp_path / "stored")


def test_a_config_file_runs_its_case_file(stored):
    run = conformance(stored, "run", out="reports/stored")
    assert run.verdicts == [("grow", "exact", "numpy", "pass"), ("sum/int8", "exact", "numpy", "pass")]


def test_the_outputs_of_an_export_are_judged(stored):
    [grow], [total] = (stored.glob(f"export/vectors/{name}*") for name in ("grow", "sum"))
    shutil.copy(grow / "expected.bin", grow / "output.bin")
    shutil.copy(total / "input_0.bin", total / "output.bin")
    judged = conformance(stored, "judge", "export", out="reports/stored")
    assert {case: result["verdict"] for case, result in judged.by_case().items()} == {
        "grow": "pass",
        "sum/int8": "fail",
    }

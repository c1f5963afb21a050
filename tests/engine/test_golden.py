"""`--golden`: another backend's output is the one right answer."""

import subprocess
import sys

import pytest

from tests.command_line import conformance, write

CHIP = """
import numpy as np
from conformance import Unsupported

class Chip:
    def __init__(self, fault=""):
        self.name, self.fault = fault or "right", fault

    def run(self, case, inputs):
        a, b, c = inputs
        if self.fault == "declines":
            raise Unsupported("no adder")
        if self.fault == "subtracts":
            return a - b + c
        if self.fault == "minus-zero":
            return np.where(a + b + c == 0, np.float32(-0.0), a + b + c)
        return a + (b + c) if self.fault == "reorders" else a + b + c
"""
CASES = """
cases:
  - name: three
    op: eltwise
    operation: sum
    inputs:
      - {shape: [3], values: [1, 0.1, 0]}
      - {shape: [3], values: [5e-8, 7, 0]}
      - {shape: [3], values: [5e-8, -2, 0]}
"""


def compare(tmp_path, own, golden, *more):
    write(tmp_path, chip_py=CHIP, cases_yaml=CASES)
    backends = ["-b", f"chip.py:Chip,fault={own}", "--golden", f"chip.py:Chip,fault={golden}"]
    return conformance(tmp_path, "run", "cases.yaml", *backends, *more)


@pytest.mark.parametrize(
    ("own", "golden", "status", "verdict", "cause"),
    [
        ("subtracts", "subtracts", 0, "pass", ""),
        ("reorders", "", 1, "fail", "differs from right, though both are within the reference's range"),
        ("minus-zero", "", 1, "fail", "differs from right, though both are within the reference's range"),
        ("", "subtracts", 1, "fail", "differs from subtracts, which is itself outside"),
        ("subtracts", "", 1, "fail", "differs from right and from the reference: "),
        ("", "declines", 2, "inconclusive", ""),
    ],
)
def test_only_equal_bits_pass_and_the_cause_says_who_is_wrong(tmp_path, own, golden, status, verdict, cause):
    run = compare(tmp_path, own, golden)
    [result] = run.results
    assert (run.status, result["verdict"]) == (status, verdict)
    assert result.get("cause", "").startswith(cause)
    assert "explainer_errors" not in result
    assert "Compared bit for bit with chip.py:Chip" in run.text
    if verdict == "fail" and own != "minus-zero":
        script = subprocess.run(
            [sys.executable, "-c", result["reproducer"]], cwd=tmp_path, capture_output=True
        )
        assert (script.returncode, script.stderr) == (1, b"wrong elements: 1 of 3\n")


def test_the_config_file_names_the_golden_backend_and_it_is_not_judged(tmp_path):
    config = "cases: cases.yaml\ngolden: sim\nbackends: ['chip.py:Chip', 'sim=chip.py:Chip,fault=reorders']"
    write(tmp_path, chip_py=CHIP, cases_yaml=CASES, conformance_yaml=config)
    run = conformance(tmp_path, "run")
    assert [(result["backend"], result["verdict"]) for result in run.results] == [("right", "fail")]


def test_a_run_is_not_resumed_against_another_golden_backend(tmp_path):
    compare(tmp_path, "", "")
    resumed = compare(tmp_path, "", "reorders", "--resume")
    assert resumed.status == 2
    assert "golden" in resumed.text


def test_a_tolerance_is_refused(tmp_path):
    run = compare(tmp_path, "", "", "--tolerance", "atol=1")
    assert run.status == 2
    assert "golden outputs must be equal" in run.text

"""An output that is wrong only on average gets a cause that says how, and a script that shows it."""

import subprocess
import sys

import pytest

from tests.command_line import conformance, write

PLUGIN = """
import numpy as np
from conformance.reference import eltwise, resize

class Chip:
    def __init__(self, fault):
        self.fault = fault

    def run(self, case, inputs):
        accepted = {"resize": resize, "eltwise": eltwise}[case.op].expectation(case.to_dict(), inputs).at()
        right = accepted.nominal()
        if self.fault == "gain":
            return (accepted.exact * 1.008).astype(right.dtype)
        too_far = np.abs(right.astype(float)) > np.abs(accepted.exact)
        return (right.view(np.uint16) - too_far.astype(np.uint16)).view(right.dtype)
"""
CASES = """
cases:
  - {name: grow, op: resize, mode: linear, dtype: bfloat16, shape: [1, 2, 16, 16], size: [32, 32]}
  - {name: power, op: eltwise, operation: pow, dtype: bfloat16, range: [0.1, 3], shape: [1500]}
"""


@pytest.mark.parametrize(
    ("fault", "causes"),
    [
        ("cut", ["truncation", "truncation"]),
        ("gain", [f"biased: the outputs are slightly too {word} on average" for word in ("large", "high")]),
    ],
)
def test_a_half_type(tmp_path, fault, causes):
    write(tmp_path, chip_py=PLUGIN, cases_yaml=CASES)
    done = conformance(tmp_path, "run", "cases.yaml", "-b", f"chip.py:Chip,fault={fault}")
    assert [(one["cause"], one["category"]) for one in done.results] == [
        (cause, "imprecise") for cause in causes
    ]
    write(tmp_path, script_py=done.results[0]["reproducer"])
    shown = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert shown.returncode == 1
    assert "mean error" in shown.stdout

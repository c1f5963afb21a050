"""The external program that docs/backends/protocol.md offers as a start."""

import shutil
import subprocess
from pathlib import Path

from tests.command_line import ROOT, conformance, write
from tests.needs import absent

CASES = """
cases:
  - {name: declined-op, op: resize, mode: linear, shape: [1, 1, 2, 2], size: [3, 3]}
  - {name: declined-type, op: eltwise, operation: sum, shape: [5], dtype: int64}
  - {name: declined-key, op: eltwise, operation: sum, shape: [5], activation: relu}
  - {name: declined-shapes, op: eltwise, operation: sum, inputs: [{shape: [2, 5]}, {shape: [5]}]}
  - {name: sum, op: eltwise, operation: sum, shape: [3, 200, 200], layout: NHWC}
  - {name: prod, op: eltwise, operation: prod, inputs: [{shape: []}, {shape: []}, {shape: []}]}
"""


def test_it_builds_passes_and_declines(tmp_path):
    if not shutil.which("g++") or not Path("/usr/include/nlohmann").is_dir():
        absent("needs g++ and nlohmann-json3-dev: run `make backends`")
    source = ROOT / "examples" / "program" / "driver.cpp"
    subprocess.run(["g++", "-std=c++17", "-Wall", "-Werror", source, "-o", tmp_path / "driver"], check=True)
    write(tmp_path, cases_yaml=CASES)
    run = conformance(tmp_path, "run", "cases.yaml", "--backend", "program,command=./driver")
    assert run.status == 0
    results = run.by_case("example")
    assert len(results) == 6
    for name, result in results.items():
        assert result["verdict"] == ("unsupported" if name.startswith("declined") else "pass")
    assert results["declined-key"]["message"] == "has no activation"

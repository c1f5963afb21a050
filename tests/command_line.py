"""Runs the `conformance` command as a user does."""

import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = str(Path(sys.executable).with_name("conformance"))

# A correct backend for `SUMS`, for tests to derive bad ones from.
ADDER = """
import os, sys, time
import numpy as np
from conformance import Unsupported

class Adder:
    name = "adder"
    def run(self, case, inputs):
        return inputs[0] + inputs[1]
"""
SUMS = """
cases:
  - name: sum
    op: eltwise
    operation: sum
    matrix:
      shape: {shapes}
"""


# A correct backend for `SWEEP`, whose members are the 16 x 16 pairs of lengths.
NEAREST = """
class Nearest:
    name = "nearest"
    def run(self, case, inputs):
        old, new = inputs[0].shape[-1], case.to_dict()["size"][-1]
        return self.spoil(inputs[0][..., np.arange(new) * old // new], old, new)
    def spoil(self, y, old, new):
        return y
"""
SWEEP = """
cases:
  - {name: lengths, op: resize, mode: nearest, coordinates: asymmetric, rounding: floor,
     shape: [1, 1, 1, 1], size: [1, 1], sweep: 16}
"""


def sums(count):
    return SUMS.format(shapes=[[length] for length in range(1, count + 1)])


def write(folder, **files):
    """`cases_yaml=...` writes cases.yaml."""
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(textwrap.dedent(text), encoding="utf-8")


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@dataclass
class Finished:
    status: int
    text: str
    out: Path

    @property
    def header(self):
        return read_lines(self.out / "results.jsonl")[0]

    @property
    def results(self):
        return [line for line in read_lines(self.out / "results.jsonl") if "verdict" in line]

    def by_case(self, backend=None):
        return {result["case"]: result for result in self.results if backend in (None, result["backend"])}

    @property
    def verdicts(self):
        return sorted((r["case"], r["backend"], r["route"], r["verdict"]) for r in self.results)


def conformance(folder, *arguments, command=(COMMAND,), out="reports/latest", **options):
    done = subprocess.run(
        [*command, *map(str, arguments)], cwd=folder, capture_output=True, text=True, timeout=600, **options
    )
    text = done.stdout + done.stderr
    assert "Traceback (most recent call last)" not in text, text
    return Finished(done.returncode, text, folder / out)


def run_pytest(folder, *arguments):
    return conformance(
        folder, *arguments, command=(sys.executable, "-m", "pytest", "-p", "conformance.plugin")
    )

import json
import os
import re
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from conformance.core.judging.trial import Trial
from conformance.core.tensors import DTYPES, numpy_dtype
from conformance.explain.reproduce.case_files import case_file
from conformance.explain.reproduce.literals import array_source
from conformance.explain.reproduce.script import script
from conformance.explain.reproduce.shrinking import Shrinker
from conformance.ops import load_cases, make_case
from conformance.run.attempts import attempts
from conformance.run.backend import open_backend
from tests.command_line import ADDER, conformance, read_lines, sums, write
from tests.diagnosis.planted import FAULTS, InProcess, failure_of

RESIZE = {"op": "resize", "mode": "linear", "shape": [2, 3, 40, 50], "size": [33, 71], "layout": "NHWC"}
BOXES = {
    "op": "prior_box",
    "feature": [19, 19],
    "image": [300, 300],
    "min_size": [60, 90],
    "max_size": [99, 150],
}
# A plug-in that is the planted fault which its case is named after, until it is mended.
MENDABLE = """
import os
from conformance.ops import all_faults

class Mendable:
    inner = None
    def run(self, case, inputs):
        [fault] = [f for f in all_faults() if (f.op, f.name) == (case.op, case.name)]
        if "before" not in case.to_dict() and self.inner and self.name != case.name:
            self.inner = None
        plain = [kind for kind in fault.make.__mro__ if kind.__name__.startswith("Plain")][0]
        self.inner, self.name = self.inner or (plain if "MENDED" in os.environ else fault.make)(), case.name
        return self.inner.run(case, inputs)
"""


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(DTYPES), array_shapes(min_dims=0, max_dims=3, max_side=8), st.data())
def test_an_arrays_source_gives_the_same_values(dtype, shape, data):
    bits = data.draw(arrays(f"u{numpy_dtype(dtype).itemsize}", shape))
    array = np.asarray(bits % 2 == 1) if dtype == "bool" else bits.view(numpy_dtype(dtype))
    scope = {"np": np, "ml_dtypes": ml_dtypes, "zlib": __import__("zlib"), "base64": __import__("base64")}
    again = eval(array_source(array), scope)
    assert (again.dtype, again.shape) == (array.dtype, array.shape)
    with np.errstate(invalid="ignore"):
        assert again[array == array].tobytes() == array[array == array].tobytes()
        assert np.array_equal(again != again, array != array)


@pytest.mark.parametrize(
    ("fault", "keys", "shape"),
    [
        ("resize/linear-half-pixel-as-asymmetric", RESIZE, (1, 1, 1, 1)),
        ("resize/first-image-only", RESIZE, (2, 1, 1, 1)),
        ("resize/row-tail-unwritten", RESIZE, (1, 1, 1, 17)),
        ("eltwise/tail-never-written", {"op": "eltwise", "operation": "sum", "shape": [2, 3, 99, 101]}, (9,)),
        (
            "eltwise/min-keeps-first-on-nan",
            {"op": "eltwise", "operation": "min", "shape": [1, 3, 90, 90], "fill": "speckled"},
            (1,),
        ),
        ("prior_box/order-ignored", BOXES | {"aspect_ratio": [2, 3], "order": "ratios_first"}, (1, 2, 12)),
    ],
)
def test_a_failure_shrinks_to_the_least_that_shows_its_cause(fault, keys, shape, tmp_path):
    backend = InProcess(FAULTS[fault].make)
    failure, shrinker = failure_of(backend, **keys), Shrinker(backend)
    (tmp_path / "case.yaml").write_text(case_file([shrinker.shrink(failure, np.inf).trial.case]))
    [case] = load_cases([tmp_path / "case.yaml"])
    [attempt] = attempts(backend, Trial(case))
    assert case.output_shape() == shape
    assert shrinker.kind(attempt.failure) == shrinker.kind(failure)


def run_script(path, **variables):
    done = subprocess.run([sys.executable, path], capture_output=True, text=True, env=os.environ | variables)
    return done.returncode, done.stdout + done.stderr


def test_a_script_exits_with_1_until_the_fault_is_mended(tmp_path, monkeypatch, capsys):
    write(tmp_path, mendable_py=MENDABLE)
    faults = {
        "edge-wraps": RESIZE,
        "truncates": RESIZE | {"dtype": "uint8"},
        "rounds-length": RESIZE | {"size": None, "scale": [0.52, 0.52]},
        "ceil-adds-one": RESIZE
        | {"mode": "nearest", "rounding": "ceil", "size": [40, 50], "dtype": "bfloat16"},
        "tables-keyed-on-output": RESIZE | {"before": [{"shape": [2, 3, 4, 5]}]},
        "min-keeps-first-on-nan": {"op": "eltwise", "operation": "min", "shape": [256], "fill": "special"},
        "long-through-double": {"op": "eltwise", "operation": "max", "shape": [], "dtype": "int64"},
        "columns-before-rows": BOXES,
    }
    with open_backend(f"{tmp_path}/mendable.py:Mendable") as backend:
        failures = [failure_of(backend, name=name, **keys) for name, keys in faults.items()]
        scripts = [script(backend, failure, "planted") for failure in failures]
    assert {failure.judgement.violation for failure in failures} == {"values", "truncation", "shape"}
    monkeypatch.setattr(sys, "path", list(sys.path))

    def status(source):
        try:
            exec(source, {})
        except SystemExit as ending:
            return int(bool(ending.code))
        return 0

    assert list(map(status, scripts)) == [1] * len(faults)
    assert ", expected " in capsys.readouterr().out
    monkeypatch.setenv("MENDED", "1")
    assert list(map(status, scripts)) == [0] * len(faults)


def test_a_crash_shrinks_and_names_stay_text_inside_the_folder(tmp_path):
    name = '../../up """ ; open("pwned", "w") # coding: utf-7 \\'
    case = make_case({"name": name, "op": "eltwise", "operation": "sum", "shape": [9]})
    aborts = """
class Chip(Adder):
    name = "../chip\\nopen('pwned', 'w')"
    def run(self, case, inputs):
        if inputs[0].size >= 3:
            os._exit(7)
        return super().run(case, inputs)
"""
    write(tmp_path, chip_py=ADDER + aborts, cases_yaml=case_file([case]))
    done = conformance(tmp_path, "reproduce", "--cases", "cases.yaml", "-b", "chip.py:Chip", "--out", "a/b")
    assert done.status == 0, done.text
    report, python, yaml = sorted(path for path in (tmp_path / "a").rglob("*") if path.is_file())
    assert report.parent == python.parent == yaml.parent == tmp_path / "a/b"
    assert load_cases([yaml])[0].output_shape() == (3,)
    assert subprocess.run([sys.executable, python], cwd=tmp_path).returncode == 7
    assert not list(tmp_path.rglob("pwned"))


def test_a_results_file_picks_failures_but_never_code(tmp_path):
    wrong = """
open("imported", "w")
class Chip(Adder):
    def run(self, case, inputs):
        return inputs[0] - inputs[1]
"""
    write(tmp_path, chip_py=ADDER + wrong, cases_yaml=sums(3))
    results = conformance(tmp_path, "run", "cases.yaml", "-b", "chip.py:Chip").out / "results.jsonl"
    (tmp_path / "imported").unlink()
    header, *lines = read_lines(results)
    for argument in ("chip.py:Chip", "torch,import=chip", "reference,python=./chip.py"):
        header["backends"]["adder"]["argument"] = argument
        results.write_text("".join(json.dumps(line) + "\n" for line in (header, *lines)))
        refused = conformance(tmp_path, "reproduce")
        assert (refused.status, "--backend" in refused.text) == (2, True)
    assert not (tmp_path / "imported").exists()
    done = conformance(tmp_path, "reproduce", "-b", "chip.py:Chip")
    assert (done.status, done.text.count("cause: matches operation: sub")) == (0, 1)


def test_a_built_in_backend_is_taken_from_the_results_and_its_script_stands_alone(tmp_path):
    conformance(tmp_path, "run", "-b", "opencv", "--case", "min-nan-either-side")
    assert conformance(tmp_path, "reproduce").status == 1
    assert conformance(tmp_path, "reproduce", "--known").status == 0
    [path] = (tmp_path / "reports/reproducers").glob("*.py")
    status, text = run_script(path)
    assert (status, "expected nan" in text, "conformance" in path.read_text()) == (1, True, False)
    report = path.with_suffix(".md").read_text()
    assert f"```python\n{path.read_text()}```" in report
    assert re.search(r"(?s)^# \w.*## Versions\n\n- opencv \d.*expected nan.*## Source\n\n(?!None)", report)


def test_a_fault_of_the_heap_shrinks_only_as_far_as_its_script_shows_it(tmp_path):
    # Below eight elements it goes wrong only in a process that has done other work.
    leaky = """
class Chip(Adder):
    calls = 0
    def run(self, case, inputs):
        self.calls += 1
        if inputs[0].size >= 8 or self.calls > 1:
            raise ValueError("overrun")
        return super().run(case, inputs)
"""
    symptom = "{verdict: error, message: overrun}"
    known = (
        f"divergences: [{{id: heap, cause: overruns, cases: [big], symptom: {symptom}, cpu_dependent: true}}]"
    )
    cases = "cases: [{name: big, op: eltwise, operation: sum, shape: [9]}]"
    write(tmp_path, chip_py=ADDER + leaky, cases_yaml=cases, known_yaml=known)
    conformance(tmp_path, "reproduce", "--cases", "cases.yaml", "-b", "chip.py:Chip,known=known.yaml")
    [path] = (tmp_path / "reports/reproducers").glob("*.py")
    done = subprocess.run([sys.executable, path], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr.endswith("ValueError: overrun\n")

"""A known divergence covers the fault that it describes, and no other."""

import numpy as np
import pytest

from conformance.engine.backend import Outcome
from conformance.engine.known import BUILT_IN, Divergence, read_known
from conformance.engine.selectors import facts, selects
from conformance.engine.symptoms import Failure
from conformance.engine.trial import Trial
from conformance.errors import UserError
from conformance.ops import make_case
from conformance.schema.loader import load_cases
from tests.command_line import ADDER, conformance, sums, write

CASE = make_case(
    {"name": "a", "op": "eltwise", "operation": "sum", "dtype": "uint8"}
    | {"inputs": [{"shape": [3], "values": [250, 1, 2]}, {"shape": [1], "values": [10]}]}
)
CHIP = (
    ADDER
    + """
class Chip:
    version = "2.0"
    def __init__(self, error=0.5, crash=3):
        self.error, self.crash = np.float32(error), int(crash)
    def run(self, case, inputs):
        if inputs[0].size == self.crash:
            os.abort()
        return inputs[0] + inputs[1] + self.error * (inputs[0].size % 2 == 0)
"""
)


@pytest.mark.parametrize(
    ("symptom", "covered", "different"),
    [
        ({"behaves_as": {"overflow": "saturate"}}, [255, 11, 12], [255, 11, 13]),
        ({"max_error": 2}, [6, 11, 12], [7, 11, 12]),
        ({"max_relative_error": 0.01}, [6, 11, 12], [7, 11, 12]),
        ({"max_out": 1}, [0, 11, 12], [0, 0, 12]),
        ({"max_share_out": 0.5}, [0, 11, 12], [0, 0, 12]),
        ({"actual": "limit"}, [255, 11, 12], [255, 11, 13]),
        ({"actual": "operand"}, [250, 10, 12], [250, 2, 12]),
        ({"max_error": 255}, [0, 0, 0], [4, 11]),
        ({"violation": "shape", "message": "shape is [2]"}, [4, 11], [4]),
    ],
)
def test_a_symptom_tells_its_fault_from_another(symptom, covered, different):
    entry, trial = Divergence(id="x", cause="y", cases="a", symptom=symptom), Trial(CASE)
    outputs = [np.array(values, np.uint8) for values in (covered, different)]
    failures = [Failure(trial, "run", Outcome("ok", output), trial.judge(output)) for output in outputs]
    assert [entry.explains(failure, facts(CASE)) for failure in failures] == [True, False]
    assert not entry.explains(Failure(trial, "run", Outcome("crash", message="SIGFPE"), None), facts(CASE))


@pytest.mark.parametrize(
    ("condition", "picks"),
    [
        ({"dtype": "uint*", "broadcast": True, "quantized": False}, True),
        ({"operation": ["min", "max"]}, False),
        ({"elements": {"min": 3, "max": 3}, "coeff": None}, True),
        ({"shape": {"at": {"-1": {"not": 3}}}}, False),
        ({"input_dtypes": {"count": 2, "all": "uint8"}}, True),
        ({"mode": "linear"}, False),
    ],
)
def test_selectors(condition, picks):
    assert selects(condition, facts(CASE)) == picks


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("symptom: {}", "would hide any wrong value"),
        ("symptom: {verdict: crash}", "give the message"),
        ("where: {}", "symptom"),
        ("symptom: {edge: 1}, where: {mdoe: linear}", "did you mean mode"),
        ("symptom: {edge: 1}, where: {mode: bilinear}", "did you mean linear"),
        ("symptom: {edge: 1}, versions: '>>2'", "versions"),
    ],
)
def test_an_entry_that_would_hide_too_much_or_nothing_is_refused(tmp_path, keys, words):
    write(tmp_path, known_yaml=f"divergences:\n- {{id: a, cause: b, cases: c, {keys}}}")
    with pytest.raises(UserError, match=f"known.yaml:2: .*{words}"):
        read_known([tmp_path / "known.yaml"])


def test_built_in_entries_name_real_cases_and_our_own_code_has_none():
    files = sorted(BUILT_IN.glob("*.yaml"))
    assert not {"reference", "opencl"} & {file.stem for file in files}
    ids = {case.id for case in load_cases(tier="full")}
    entries = read_known(files)
    assert entries
    assert not [(entry.id, case) for entry in entries for case in entry.listed if case not in ids]


def test_one_command_writes_and_updates_the_file(tmp_path):
    write(tmp_path, cases_yaml=sums(4), chip_py=CHIP, known_yaml="# Ours.\ndivergences: []\n")

    def run(options=""):
        return conformance(tmp_path, "run", "cases.yaml", "-b", f"chip.py:Chip,known=known.yaml{options}")

    assert run().status == 1
    assert conformance(tmp_path, "known", "known.yaml").status == 0
    accepted = run()
    assert accepted.status == 0
    assert [(r["verdict"], r.get("known")) for r in accepted.results] == [
        ("pass", None), ("fail", True), ("crash", True), ("fail", True),
    ]  # fmt: skip
    for other_fault in (",error=0.6", ",error=0.1", ",crash=2"):
        assert run(other_fault).status == 1

    fixed = run(",error=0")
    assert (fixed.status, "stale known divergence" in fixed.text) == (0, True)
    conformance(tmp_path, "known", "known.yaml")
    assert [entry.cases for entry in read_known([tmp_path / "known.yaml"])] == [["sum/shape:3"]]
    assert (tmp_path / "known.yaml").read_text().startswith("# Ours.")


@pytest.mark.parametrize(
    ("versions", "version", "applies"),
    [
        (">=2.13,<2.14", "2.13.0+cpu", True),
        ("<2", "2.0", False),
        ("r7", "r7", True),
        (">=1", "nightly", False),
    ],
)
def test_an_entry_holds_only_for_its_versions(versions, version, applies):
    entry = Divergence(id="x", cause="y", cases="a", symptom={"edge": 1}, versions=versions)
    assert entry.applies_to(version, {}) == applies


def test_one_known_member_does_not_cover_a_sweep(tmp_path):
    chip = """
    import numpy as np
    class Chip:
        def run(self, case, inputs):
            [x], length = inputs, case.to_dict()["size"][0]
            error = {(2, 2): 1, (3, 1): 5}.get((x.size, length), 0)
            return x[..., np.arange(length) * x.size // length] + np.float32(error)
    """
    cases = """
    cases:
      - {name: all, op: resize, mode: nearest, coordinates: asymmetric, rounding: floor,
         shape: [1, 1, 1], size: 1, fill: ramp, sweep: 3}
    """
    known = "divergences: [{id: a, cause: b, cases: all, symptom: {max_error: 1}}]"
    write(tmp_path, chip_py=chip, cases_yaml=cases, known_yaml=known)
    arguments = ("run", "cases.yaml", "-b", "chip.py:Chip,known=known.yaml")
    run = conformance(tmp_path, *arguments)
    [result] = run.results
    assert (run.status, result["sweep"], result["entry"]["size"]) == (1, {"pass": 7, "fail": 2}, [1])
    conformance(tmp_path, "known", "known.yaml")
    assert conformance(tmp_path, *arguments).status == 0

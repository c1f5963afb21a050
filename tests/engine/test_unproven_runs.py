"""A run that checked little, or that the suite itself spoiled, never reads as a pass."""

import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.core.call import Call
from conformance.core.results.records import fails_run
from conformance.explain import explainer as evidence
from conformance.explain.explainer import Explainer
from conformance.ops import load_cases, make_case
from conformance.plugin.items import status_of
from conformance.run.backend import open_backend
from conformance.run.examiner import Examiner
from conformance.run.settings import Settings
from conformance.run.sweeps import Members
from conformance.tools.reproduce.session import from_cases
from tests.command_line import ADDER, NEAREST, SWEEP, conformance, run_pytest, sums, write
from tests.reports.stored import Page, result

DECLINER = "class Decliner:\n  def run(self, case, inputs): raise Unsupported('not today')\n"
# Three of its four quotients are undefined.
MOSTLY_UNJUDGED = """
cases:
  - {name: thin, op: eltwise, operation: div, dtype: int32,
     inputs: [{shape: [4], values: [8, 8, 8, 8]}, {shape: [4], values: [2, 0, 0, 0]}]}
"""


def sweeper(deed):
    return (
        f"{ADDER}{NEAREST}class Chip(Nearest):\n  def spoil(self, y, old, new):\n    {deed}\n    return y\n"
    )


def swept(folder, deed, options=""):
    write(folder, chip_py=sweeper(deed), cases_yaml=SWEEP)
    with open_backend(f"{folder}/chip.py:Chip{options}") as backend:
        return Examiner(backend, Explainer(backend)).examine(load_cases([folder / "cases.yaml"])[0])


def test_wrong_members_are_found_behind_known_crashes(tmp_path):
    crashes = "if old == 1 and new in (2, 3, 4): os._exit(3)"
    write(tmp_path, chip_py=sweeper(crashes), cases_yaml=SWEEP)
    assert conformance(tmp_path, "run", "cases.yaml", "-b", "chip.py:Chip").status == 1
    assert conformance(tmp_path, "known", "known.yaml").status == 0
    known = f",known={tmp_path}/known.yaml"

    [honest] = swept(tmp_path, crashes, known)
    assert (honest["known"], honest["sweep"]) == (True, {"pass": 253, "crash": 3})
    [hiding] = swept(tmp_path, crashes + "\n    if old == 16: return y + 1", known)
    assert (fails_run(hiding), hiding["sweep"]) == (True, {"pass": 237, "crash": 3, "fail": 16})


def test_new_crashes_end_a_sweep_and_the_rest_is_counted(tmp_path):
    [crashed] = swept(tmp_path, "if new > 1: os._exit(3)")
    assert (fails_run(crashed), crashed["sweep"]) == (True, {"pass": 1, "crash": 3, "not run": 252})


@pytest.mark.parametrize(("condition", "passed"), [("old + new > 2", 1), ("old == new == 9", 255)])
def test_a_sweep_with_declined_members_is_inconclusive(tmp_path, condition, passed):
    [partial] = swept(tmp_path, f"if {condition}: raise Unsupported('too long')")
    assert partial["verdict"] == "inconclusive"
    assert f"{passed} passed, {256 - passed} declined; the first reason: too long" in partial["message"]


def test_a_route_with_calls_for_a_few_members_does_not_pass_the_sweep(tmp_path):
    write(tmp_path, chip_py=sweeper("if old > 1: raise Unsupported('no')"), cases_yaml=SWEEP)
    with open_backend(f"{tmp_path}/chip.py:Chip") as backend:
        backend.calls = lambda trial: [
            Call("short" if trial.inputs[0].size == 1 else "long", run="y = plugin.run(case, inputs)")
        ]
        results = Examiner(backend, Explainer(backend)).examine(load_cases([tmp_path / "cases.yaml"])[0])
    assert [one["verdict"] for one in results] == ["inconclusive", "unsupported"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["pass", "inconclusive", "undefined", "declined"]), min_size=1, max_size=9))
def test_a_sweep_passes_only_if_all_members_answered_and_half_passed(fates):
    members = Members()
    for fate in fates:
        members.add(fate if fate in ("pass", "inconclusive") else "unsupported", fate == "declined", "why")
    assert (members.verdict == "pass") == ("declined" not in fates and fates.count("pass") >= len(fates) / 2)
    assert (members.verdict == "unsupported") == (set(fates) <= {"undefined", "declined"})


def test_an_item_with_an_inconclusive_route_is_not_passed():
    assert status_of([result("a"), result("a", "inconclusive", route="b")])[0] == "skipped"
    assert status_of([result("a", "unsupported"), result("a", route="b")])[0] == "passed"


def test_inconclusive_is_shown_and_is_no_pass(tmp_path):
    write(tmp_path, thin_yaml=MOSTLY_UNJUDGED, sums_yaml=sums(1))
    run = conformance(tmp_path, "run", "thin.yaml", "sums.yaml", "-b", "reference", "--junitxml", "j.xml")
    assert (run.status, run.by_case()["thin"]["verdict"]) == (0, "inconclusive")
    assert f"such as thin: {run.by_case()['thin']['message']}" in run.text
    assert "0 known violations; 1 inconclusive." in run.text
    [skipped] = ElementTree.parse(tmp_path / "j.xml").iter("skipped")
    assert skipped.get("message").startswith("inconclusive: ")

    alone = run_pytest(tmp_path, "thin.yaml", "--backend", "reference")
    assert (alone.status, "1 skipped" in alone.text, "NOTHING JUDGED" in alone.text) == (2, True, True)


def test_a_named_backend_must_judge_something(tmp_path):
    write(tmp_path, chip_py=ADDER + DECLINER, sums_yaml=sums(8))
    both = ("run", "sums.yaml", "-b", "chip.py:Adder", "-b", "chip.py:Decliner")
    run = conformance(tmp_path, *both)
    assert (run.status, "PASSED" in run.text) == (2, False)
    assert "NOTHING JUDGED: No case passed or failed on Decliner" in run.text
    assert "Nothing judged" in Page((run.out / "index.html").read_text()).text

    assert (
        conformance(tmp_path, "fuzz", "-b", "reference", "-b", "chip.py:Decliner", "--count", 3).status == 2
    )

    shards = [conformance(tmp_path, *both, "--shard", f"{i}/2", "--out", i) for i in (1, 2)]
    assert [(one.status, "Decliner: nothing judged" in one.text) for one in shards] == [(0, True)] * 2
    assert conformance(tmp_path, "report", 1, 2, "--out", "joined", "--check").status == 2


@pytest.mark.parametrize(
    ("broken", "lost"), [("Diagnoser.diagnose", None), ("pictures", "pictures"), ("script", "reproducer")]
)
def test_a_failure_of_the_explainer_costs_only_the_explanation(tmp_path, monkeypatch, broken, lost):
    def fail(*_):
        raise MemoryError("no room")

    monkeypatch.setattr(f"{evidence.__name__}.{broken}", fail)
    write(tmp_path, chip_py=ADDER.replace("+", "-"))
    with open_backend(f"{tmp_path}/chip.py:Adder") as backend:
        case = make_case({"name": "a", "op": "eltwise", "operation": "sum", "shape": [4]})
        [failed] = Examiner(backend, Explainer(backend)).examine(case)
    assert (failed["verdict"], failed["out"], fails_run(failed)) == ("fail", 4, True)
    assert ["MemoryError: no room" in error for error in failed["explainer_errors"]] == [True]
    assert {"pictures", "reproducer"} - failed.keys() == {lost} - {None}


def test_a_finding_is_saved_though_its_explanation_fails(tmp_path, monkeypatch):
    monkeypatch.setattr("conformance.explain.diagnoser.Diagnoser.diagnose", None)
    monkeypatch.setattr("conformance.explain.reproduce.saving.evidence_of", None)
    write(tmp_path, chip_py=ADDER.replace("+", "-"), sums_yaml=sums(1))
    given = Settings(backends=[f"{tmp_path}/chip.py:Adder"], cases=[tmp_path / "sums.yaml"])
    assert from_cases(given, tmp_path / "out", seconds=1) == 0
    assert [file.suffix for file in (tmp_path / "out").iterdir()] == [".yaml"]


def test_a_failure_of_the_suite_is_neither_the_backends_nor_green(tmp_path):
    sabotage = """
    from conformance.cli import app
    from conformance.core.judging.trial import Trial
    judge = Trial.judge
    Trial.judge = lambda self, output, *rest: 1 / 0 if output.size == 2 else judge(self, output, *rest)
    app()
    """
    write(tmp_path, chip_py=ADDER, sums_yaml=sums(3), sabotage_py=sabotage)
    arguments = ("run", "sums.yaml", "-b", "chip.py:Adder", "--junitxml", "j.xml")
    run = conformance(tmp_path, *arguments, command=(sys.executable, "sabotage.py"))
    assert (run.status, "SUITE FAILED" in run.text, "ZeroDivisionError" in run.text) == (2, True, True)
    assert [one["verdict"] for one in run.results] == ["pass", "inconclusive", "pass"]
    assert ElementTree.parse(tmp_path / "j.xml").find("testsuite").get("failures") == "1"
    assert conformance(tmp_path, "report", "--check").status == 2

"""Results count as one run, resumed or joined, only if all that decides their verdicts is the same."""

import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from conformance.core.errors import UserError
from conformance.core.schema.loader import case_files
from conformance.run.workers.sources import with_imports
from tests.command_line import ADDER, conformance, run_pytest, sums, write

CHIP = f"""{ADDER}
import eager
class Chip:
    def __init__(self, **options): pass
    def run(self, case, inputs):
        from parts import lazy
        return inputs[0] + inputs[1] * (inputs[0].size not in (2, 5))
"""
CONFIG = (
    "backends: {backend: 'chip.py:Chip', known: known.yaml, options: {a: {b: 1}, table: t.bin, log: run.txt}}"
)
STORED = "  - {name: stored, op: eltwise, operation: sum, shape: [3], inputs: [{file: operand.npy}, {}]}"
PROGRAM = """
import sys
print('{"protocol": 1}', flush=True)
sys.stdin.buffer.readline()
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "parts").mkdir()
    write(tmp_path / "parts", lazy_py="")
    np.save(tmp_path / "operand.npy", np.arange(3, dtype=np.float32))
    write(tmp_path, chip_py=CHIP, eager_py="", cases_yaml=sums(6) + STORED, conformance_yaml=CONFIG)
    write(tmp_path, known_yaml="format: 1", t_bin="1", run_txt="")
    return tmp_path


def junit_counts(path):
    suite = ElementTree.parse(path).find("testsuite")
    return int(suite.get("tests")), int(suite.get("failures"))


def test_resuming_is_refused_after_any_change_that_decides_verdicts(project):
    run = ("run", "cases.yaml", "--junitxml", "j.xml")
    assert conformance(project, *run, "-x").status == 1
    write(project, chip_py=CHIP + "# edited")
    refused = conformance(project, *run, "--resume")
    assert (refused.status, "in Chip's source code." in refused.text) == (2, True), refused.text
    write(project, chip_py=CHIP)
    write(project / "parts", lazy_py="edited = True")
    write(project, known_yaml="divergences: []", t_bin="2", conformance_yaml=CONFIG.replace("b: 1", "b: '1'"))
    np.save(project / "operand.npy", np.ones(3, np.float32))
    refused = conformance(project, *run, "--resume", "-k", "not shape:6", "--timeout", 99)
    for words in ("source code", "known-", "an option names", "'s options", "corpus", "selection", "limit"):
        assert words in refused.text
    assert (refused.status, len(refused.results), junit_counts(project / "j.xml")) == (2, 2, (2, 1))


def test_resuming_is_refused_after_a_program_changed(tmp_path):
    write(tmp_path, board_py=PROGRAM, cases_yaml=sums(2))
    run = ("run", "cases.yaml", "-b", f"program,command={sys.executable} board.py")
    assert conformance(tmp_path, *run, "-x").status == 1
    write(tmp_path, board_py=PROGRAM + "# edited")
    refused = conformance(tmp_path, *run, "--resume")
    assert (refused.status, "'s program" in refused.text) == (2, True)


def test_imports_are_followed_wherever_they_stand(tmp_path):
    (tmp_path / "pack").mkdir()
    write(
        tmp_path / "pack",
        __init___py="from . import a",
        a_py="def f():\n  from .b import g",
        b_py="",
        c_py="",
    )
    write(tmp_path, main_py="import pack", by_name_py="import importlib\nimportlib.import_module(name)")
    assert {file.stem for file in with_imports([tmp_path / "main.py"])} == {"main", "__init__", "a", "b"}
    assert tmp_path / "pack/c.py" in with_imports([tmp_path / "by_name.py"])


def test_earlier_failures_stay_in_junit_and_in_the_exit_status(project):
    run = ("cases.yaml", "--junitxml", "j.xml")
    assert conformance(project, "run", *run, "-x").status == 1
    write(project, run_txt="the backend's log grows", unrelated_py="edited = True")
    further = conformance(project, "run", *run, "-x", "--resume")
    assert (further.status, len(further.results), junit_counts(project / "j.xml")) == (1, 5, (5, 2))
    finished = run_pytest(project, *run, "--resume")
    assert (finished.status, "2 failed, 5 passed" in finished.text) == (1, True), finished.text
    assert junit_counts(project / "j.xml") == (7, 2)


def test_shards_that_differ_are_not_one_complete_run(tmp_path):
    write(tmp_path, chip_py=ADDER + "    def __init__(self, **options): pass", cases_yaml=sums(12))

    def shard(out, index, options="", *more):
        backend = f"chip.py:Adder{options}"
        conformance(
            tmp_path, "run", "cases.yaml", "-b", backend, "--shard", f"{index}/2", "--out", out, *more
        )

    def joined(*parts):
        return conformance(tmp_path, "report", *parts, "--out", "joined", "--check")

    shard("first", 1)
    shard("narrow", 2, "", "-k", "not shape:1")
    shard("optioned", 2, ",lanes=4")
    narrow, optioned = joined("first", "narrow"), joined("first", "optioned")
    assert (narrow.status, "different selections" in narrow.text) == (1, True), narrow.text
    assert (optioned.status, "adder's options" in optioned.text) == (2, True)


@pytest.mark.parametrize("selection", ["--case sum --case smu", "--op eltwise --op resize"])
@pytest.mark.parametrize("command", ["run -b reference", "export --out exported"])
def test_a_selection_that_matches_nothing_is_refused_beside_one_that_does(tmp_path, command, selection):
    write(tmp_path, cases_yaml=sums(1))
    done = conformance(tmp_path, *command.split(), "cases.yaml", *selection.split())
    assert (done.status, f"{' '.join(selection.split()[2:])} matches no" in done.text) == (2, True)


def test_linked_case_folders_are_followed(tmp_path):
    for name in ("cases", "shared"):
        (tmp_path / name).mkdir()
        write(tmp_path / name, **{f"{name}_yaml": sums(1)})
    (tmp_path / "cases/linked").symlink_to("../shared")
    (tmp_path / "shared/loop").symlink_to("../cases")
    assert [file.name for file in case_files([tmp_path / "cases"])] == ["cases.yaml", "shared.yaml"]
    (tmp_path / "cases/lost").symlink_to("../unmounted")
    with pytest.raises(UserError, match="lost: a symbolic link that leads nowhere"):
        case_files([tmp_path / "cases"])

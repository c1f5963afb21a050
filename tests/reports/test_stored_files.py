"""Results files of the first release still work, and no command replaces a file that is not its own."""

from pathlib import Path

import pytest

from conformance.core.results.diffing import compare
from conformance.core.results.merging import Merged
from conformance.core.results.reading import Run
from conformance.report import write_report
from tests.command_line import ADDER, conformance, sums, write
from tests.reports.stored import result, store

SHARDS = [Path(__file__).with_name("first-release") / f"shard-{index}.jsonl" for index in (1, 2)]


def test_files_of_the_first_release_join_and_compare_without_their_secrets(tmp_path):
    assert "made-up-zq" in "".join(shard.read_text() for shard in SHARDS)
    joined = conformance(tmp_path, "report", *SHARDS, "--out", "old", "--check", out="old")
    assert (joined.status, joined.text.count("FAILED: 1 new violation")) == (1, 1), joined.text
    assert not [file for file in joined.out.iterdir() if "made-up-zq" in file.read_text()]

    write(tmp_path, chip_py=ADDER, cases_yaml=sums(4))
    conformance(tmp_path, "run", "cases.yaml", "-b", "chip.py:Adder", "--out", "new")
    diff = conformance(tmp_path, "diff", "old", "new")
    assert (diff.status, "NO REGRESSIONS: Fixes 1; 4 items" in diff.text) == (0, True), diff.text
    assert compare(Run(tmp_path / "old"), Run(SHARDS[0])).word == "Partly compared"


def test_old_shards_that_lack_items_are_not_complete(tmp_path):
    header, _, *rest = SHARDS[1].read_text().splitlines(keepends=True)
    (tmp_path / "narrowed.jsonl").write_text("".join([header, *rest]))
    assert Merged([Run(shard) for shard in SHARDS]).complete
    assert not Merged([Run(SHARDS[0]), Run(tmp_path / "narrowed.jsonl")]).complete


@pytest.mark.parametrize("order", [1, -1])
def test_an_inconclusive_result_is_not_hidden_by_a_pass_in_another_file(tmp_path, order):
    runs = [store(tmp_path / verdict, [result("a", verdict)]) for verdict in ("pass", "inconclusive")]
    assert [one["verdict"] for one in Merged(runs[::order]).results()] == ["inconclusive"]


def test_no_command_replaces_anothers_files(tmp_path):
    for name in ("run", "other"):
        write_report([store(tmp_path / name, [result(name), result("a")])], tmp_path / name)
    (tmp_path / "mine").mkdir()
    write(tmp_path / "mine", results_jsonl='{"loss": 0.3}\n', notes_md="Mine")
    write(tmp_path, cases_yaml=sums(1))
    for command in (
        "publish run --no-calls --out site",
        "diff run run --out diff/index.html",
        "diff run run --out d.txt",
    ):
        assert conformance(tmp_path, *command.split()).status == 0
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    for command in (
        "diff run run --out run/index.html",
        "diff run run --out mine/notes.md",
        "publish run --no-calls --out run",
        "report run --out site",
        "report run --out other",
        "report run other --out mine",
        "run cases.yaml -b reference --out diff",
        "run cases.yaml -b reference --out mine",
    ):
        done = conformance(tmp_path, *command.split())
        assert (command, done.status, "another --out" in done.text) == (command, 2, True)
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before
    for again in ("diff/index.html", "d.txt"):
        assert conformance(tmp_path, "diff", "run", "run", "--out", again).status == 0

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.core.errors import UserError
from conformance.core.markdown import markdown_code, markdown_text
from conformance.core.results.diffing import compare
from conformance.report.diff_page import diff_page
from tests.command_line import conformance
from tests.reports.stored import MARKUP, Page, markdown_page, result, store

STANDINGS = {
    "pass": [result("a")],
    "fail": [result("a", "fail")],
    "crash": [result("a", "crash")],
    "known": [result("a", "fail", known=True)],
    "difference": [result("a", "fail", known=True, kind="difference", divergence="open", cause="reworded")],
    "kindless": [result("a", "fail", known=True, divergence="open")],
    "declined": [result("a", "unsupported", route="")],
    "inconclusive": [result("a", "inconclusive")],
    "refused": [result("a", "unsupported")],
    "claimed": [result("a", "unsupported", route="", claimed=True)],
    "two routes": [result("a"), result("a", route="second")],
    "absent": [],
}


def titles(diff):
    return [kind.title for kind, changes in diff.changes.items() for _ in changes]


@pytest.mark.parametrize(
    ("old", "new", "title", "fails"),
    [
        ("pass", "fail", "Regressions", True),
        ("pass", "known", "Regressions", True),
        ("known", "fail", "Regressions", True),
        ("declined", "crash", "Regressions", True),
        ("absent", "fail", "Regressions", True),
        ("pass", "claimed", "Regressions", True),
        ("declined", "claimed", "Regressions", True),
        ("pass", "declined", "Lost support", True),
        ("pass", "refused", "Lost support", True),
        ("fail", "declined", "Lost support", True),
        ("two routes", "pass", "Lost support", True),
        ("inconclusive", "declined", "Lost support", True),
        ("pass", "inconclusive", "Now inconclusive", True),
        ("fail", "inconclusive", "Now inconclusive", True),
        ("known", "inconclusive", "Now inconclusive", True),
        ("inconclusive", "fail", "Regressions", True),
        ("inconclusive", "pass", "New passes", False),
        ("declined", "inconclusive", "Other changes", False),
        ("pass", "absent", "No longer run", True),
        ("fail", "absent", "No longer run", True),
        ("fail", "pass", "Fixes", False),
        ("known", "pass", "Fixes", False),
        ("declined", "pass", "New passes", False),
        ("declined", "known", "Known bugs in new places", False),
        ("pass", "difference", "New differences", False),
        ("declined", "difference", "New differences", False),
        ("difference", "known", "Regressions", True),
        ("difference", "fail", "Regressions", True),
        ("difference", "pass", "New passes", False),
        ("kindless", "difference", None, False),
        ("fail", "known", "Other changes", False),
        ("fail", "crash", "Other changes", False),
        ("crash", "declined", "Other changes", False),
        *((same, same, None, False) for same in STANDINGS),
        ("declined", "refused", None, False),
    ],
)
def test_transitions(tmp_path, old, new, title, fails):
    runs = [
        store(tmp_path / side, [*STANDINGS[name], result("z")]) for side, name in (("o", old), ("n", new))
    ]
    diff = compare(*runs)
    assert (titles(diff), diff.fails) == ([title] * bool(title), fails)


def test_a_case_is_removed_only_by_a_whole_run_of_another_corpus(tmp_path):
    old = store(tmp_path / "old", [result("a"), result("b"), result("b", backend="second")])
    new = store(tmp_path / "new", [result("b")], corpus="smaller")
    assert titles(compare(old, new)) == ["No longer run", "Removed cases"]
    cut = store(tmp_path / "cut", [result("b")], False, corpus="smaller")
    diff = compare(old, cut)
    assert titles(diff) == ["No longer run"] * 2
    assert "corpus smaller" in diff.notes[0]
    assert "incomplete" in diff.notes[1]


@pytest.mark.parametrize("narrow_side", ["old", "new"])
@pytest.mark.parametrize("left_out", ["pass", "unsupported"])
@pytest.mark.parametrize(
    "narrowing",
    [
        {"selection": {"--case": ["a"]}, "corpus": "smaller"},
        {"selection": {"-k": ["a"]}, "cases": 2},
        {"paths": ["cases/resize"], "corpus": "smaller"},
        {"tier": "default", "corpus": "smaller"},
        {"shard": [1, 2], "cases": 2},
        {"complete": False},
    ],
)
def test_a_narrowed_run_is_compared_in_part_only(tmp_path, narrowing, left_out, narrow_side):
    whole = store(tmp_path / "whole", [result("a"), result("b", left_out)], tier="full")
    narrow = store(tmp_path / "narrow", [result("a")], **{"tier": "full"} | narrowing)
    diff = compare(narrow, whole) if narrow_side == "old" else compare(whole, narrow)
    assert (diff.fails, diff.word) == (True, "Partly compared")


def test_runs_that_are_narrowed_alike_are_compared_in_full(tmp_path):
    diff = compare(*(store(tmp_path / side, [result("a")], selection={"--op": ["resize"]}) for side in "on"))
    assert (diff.fails, diff.notes) == (False, ["Both runs are limited to --op resize."])


@pytest.mark.parametrize(
    "results", [[result("a", "unsupported")], [result("a"), result("b", "inconclusive", suite_failed=True)]]
)
def test_what_was_not_judged_is_not_compared(tmp_path, results):
    assert (
        compare(store(tmp_path / "old", results), store(tmp_path / "new", results)).word == "Partly compared"
    )


def test_two_lone_backends_are_compared_whatever_their_names(tmp_path):
    old = store(tmp_path / "old", [result("a", backend="v1")])
    diff = compare(old, store(tmp_path / "new", [result("a", "fail", backend="v2")], info={"version": "2.0"}))
    assert titles(diff) == ["Regressions"]
    assert diff.notes == ["v1 is compared with v2.", "v2: version 1.0 became 2.0."]
    with pytest.raises(UserError, match="in common"):
        compare(old, store(tmp_path / "other", [result("b")]))


def test_command(tmp_path):
    store(tmp_path / "old", [result(MARKUP)])
    store(tmp_path / "new", [result(MARKUP, "fail", cause=MARKUP + "\x1b[2J")])
    worse = conformance(tmp_path, "diff", "old", "new", "--out", "diff.md")
    assert (worse.status, "pass -> fail" in worse.text, "\x1b" in worse.text) == (1, True, False)
    better = conformance(tmp_path, "diff", "new", "old", "--format", "html")
    assert better.status == 0
    for page in (markdown_page((tmp_path / "diff.md").read_text()), Page(better.text)):
        assert page.text.count(MARKUP) == 2
        assert not page.tags & {"img", "script", "strong", "a"}
    assert conformance(tmp_path, "diff", "old", "missing").status == 2


def test_markdown_fits_a_pull_request_comment(tmp_path):
    cases = [f"{number}{'x' * 150}" for number in range(600)]
    old = store(tmp_path / "old", [result(case) for case in cases])
    new = store(tmp_path / "new", [result(case, "fail", cause=case[:2] * 900) for case in cases])
    text = diff_page(compare(old, new), "markdown", "old", "new")
    assert len(text) < 65_536
    assert "Regressions: 600" in text


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("\\`*_[]()<>|~&#@!$:;.-+= \n1a", min_size=1, max_size=12))
def test_any_text_survives_a_markdown_table(text):
    page = markdown_page(f"| | |\n|---|---|\n| {markdown_text(text)} | {markdown_code(text)} |")
    assert page.text == " ".join(text.split() * 2)
    assert page.tags <= {"table", "thead", "tbody", "tr", "th", "td", "code"}

"""Choosing cases with `--where`."""

import json

import pytest

from conformance.core.errors import UserError
from conformance.core.schema.selector_text import parse_selector, selector_text
from conformance.run.settings import resolve_settings
from tests.command_line import ADDER, conformance, write

CASES = """
cases:
  - name: sum
    op: eltwise
    operation: sum
    matrix:
      dtype: [int8, uint8, float32]
      layout: [NCHW, NHWC]
      shape: [[1, 2, 3, 4], [1, 2, 3, 80]]
  - {name: after-a-long-one, op: eltwise, operation: sum, shape: [4], before: [{shape: [99]}]}
  - {name: sweep, op: resize, mode: nearest, shape: [1, 1, 1], size: [1], sweep: 9}
"""


@pytest.mark.parametrize(
    ("text", "selector"),
    [
        ("dtype=int8, Layout = NHWC", {"dtype": "int8", "layout": "NHWC"}),
        ("mode=nearest,linear,rank==4", {"mode": ["nearest", "linear"], "rank": 4}),
        ("mode=[nearest, linear],quantized=True", {"mode": ["nearest", "linear"], "quantized": True}),
        ("elements<=1e3,elements>=2", {"elements": {"max": 1000, "min": 2}}),
        ("dtype!=*int8,scale=null", {"dtype": {"not": "*int8"}, "scale": None}),
        ("shape={at: {1: {max: 16}}},id=null-*", {"shape": {"at": {1: {"max": 16}}}, "id": "null-*"}),
    ],
)
def test_the_text_is_read_and_written_back(text, selector):
    assert parse_selector(text) == selector
    assert json.dumps(parse_selector(selector_text(selector))) == json.dumps(selector)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("int8", "cannot read 'int8'"),
        ("dtype=", "dtype has no value"),
        ("elements<4", "cannot read 'elements<4'"),
        ("dtype=int8,dtype=uint8", "write dtype=A,B"),
        ("dtyp=int8", "did you mean dtype"),
        ("dtype=int9", "unknown value 'int9'"),
        ("shape<=big", "max needs a number"),
        ("shape={at: ", "as a YAML value"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(UserError, match=message):
        resolve_settings(where=[text])


def chosen(tmp_path, *where):
    write(tmp_path, cases_yaml=CASES)
    return [case.id for case in resolve_settings(where=where).loader().load_all([tmp_path / "cases.yaml"])]


def test_terms_narrow_and_repeats_widen(tmp_path):
    assert len(chosen(tmp_path, "dtype=int8")) == 4
    assert len(chosen(tmp_path, "dtype=int8,layout=nhwc,shape<=64")) == 1
    assert len(chosen(tmp_path, "dtype=int8,layout=nhwc", "dtype=uint8")) == 6


def test_a_limit_holds_for_earlier_steps_and_the_members_of_a_sweep(tmp_path):
    assert chosen(tmp_path, "rank<=3,shape<=99") == ["after-a-long-one", "sweep"]
    assert chosen(tmp_path, "rank<=3,shape<=9") == ["sweep"]
    assert chosen(tmp_path, "rank<=3,shape<=8") == []


def test_run_export_and_judge_agree_on_the_config_files_selection(tmp_path):
    config = "cases: cases.yaml\nwhere: {dtype: int8, layout: NHWC}"
    write(tmp_path, cases_yaml=CASES, conformance_yaml=config, adder_py=ADDER)
    run = conformance(tmp_path, "run", "-b", "adder.py:Adder")
    assert (run.status, len(run.results)) == (0, 2)
    assert run.header["selection"] == {"--where": ["dtype=int8,layout=NHWC"]}
    assert "Wrote 4 cases" in conformance(tmp_path, "export", "--where", "dtype=uint8").text
    for folder in (tmp_path / "export" / "vectors").iterdir():
        (folder / "expected.bin").rename(folder / "output.bin")
    judged = conformance(tmp_path, "judge", "export")
    assert (judged.status, len(judged.results)) == (0, 4)


def test_a_selection_of_nothing_is_an_error(tmp_path):
    write(tmp_path, cases_yaml=CASES)
    run = conformance(tmp_path, "run", "cases.yaml", "-b", "reference", "--where", "dtype=int64")
    assert run.status == 2
    assert "no case of the default tier is left by --where dtype=int64" in run.text


@pytest.mark.parametrize("selection", [("--op", "resize"), ("--case", "three-*"), ("--where", "rank=4")])
def test_a_missing_backend_is_not_blamed_on_the_selection(tmp_path, selection):
    run = conformance(tmp_path, "run", "-b", "no-such-chip", *selection)
    assert run.status == 2
    assert "unknown backend no-such-chip" in run.text

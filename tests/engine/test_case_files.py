"""Case files as people write them give the same cases as clean ones, or every problem with its line."""

import json
import os
import re
import tracemalloc

import jsonschema
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from ruamel.yaml import YAML

from conformance.core.errors import UserError
from conformance.core.known.entries import read_known
from conformance.core.schema.loader import case_files, corpus_hash
from conformance.ops import OPS, load_cases, make_case
from conformance.run.settings import read_config
from conformance.run.targets import BACKENDS
from conformance.tools.json_schemas import json_schema
from tests.command_line import ROOT, conformance, write

CLEAN = """\
cases:
  - name: größe
    op: resize
    inputs:
      - {shape: [1, 1, 2, 2], values: [0.001, 2, 3, 4]}
    size: [3, 5]
    mode: linear
    tags: [small]
    matrix:
      layout: [NCHW, NHWC]
"""
FUZZ = settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))


def load(tmp_path, content, tier="default"):
    path = tmp_path / "cases.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_cases([path], tier)


def problems(tmp_path, content):
    with pytest.raises(UserError) as caught:
        load(tmp_path, content)
    return [problem.replace(f"{tmp_path}/", "") for problem in caught.value.problems]


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        f"---\n{CLEAN}---\n",
        CLEAN.replace("0.001", "1e-3"),
        CLEAN.replace("0.001", "'0.001'"),
        CLEAN.replace("linear", "Linear").replace("NCHW", "nchw").replace("op: resize", "Op: RESIZE"),
        CLEAN.replace("[small]", "small"),
        CLEAN.replace("[0.001, 2, 3, 4]", "[[[[0.001, 2], [3, 4]]]]"),
        CLEAN.replace("[3, 5]", "[3.0, 5.0]"),
        "base: &base {mode: cubic, op: resize}\n" + CLEAN.replace("op: resize", "<<: *base"),
        CLEAN.replace("[3, 5]", "[03, 0x5]"),
        "define: [&size [3, 5]]\n" + CLEAN.replace("[3, 5]", "*size"),
    ],
    ids=lambda _: "",
)
def test_variants_give_the_same_cases(tmp_path, variant):
    clean, varied = load(tmp_path, CLEAN), load(tmp_path, variant)
    assert [case.id for case in varied] == ["größe/nchw", "größe/nhwc"]
    assert [case.to_entry() for case in varied] == [case.to_entry() for case in clean]
    assert corpus_hash(varied) == corpus_hash(clean)


def test_folders_yield_yml_files_under_any_name(tmp_path):
    (tmp_path / "fälle 1").mkdir()
    (tmp_path / "fälle 1" / "名前.YML").write_text(CLEAN, encoding="utf-8")
    assert len(load_cases([tmp_path, tmp_path / "fälle 1"])) == 2


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("linear", "bilinear", "7: mode: unknown value 'bilinear'; did you mean linear?"),
        ("linear", "cv2.INTER_AREA", "7: .*did you mean area?"),
        ("mode:", "mdoe:", "7: unknown key mdoe; did you mean mode?"),
        ("tags: [small]", "coordinates: half_pixel_centers", "8: .*did you mean half_pixel?"),
        ("tags: [small]", "coordinates: TOP_LEFT", "8: .*did you mean asymmetric?"),
        ("tags: [small]", "half_pixel_centers: true", "8: .*did you mean coordinates: half_pixel?"),
        ("tags: [small]", "mode: cubic", "8: duplicate key mode; first on line 7"),
        ("tags: [small]", "rounding: floor", "8: rounding has no effect with mode linear"),
        ("tags: [small]", "flip: true", "8: flip has no effect on resize"),
        ("tags: [small]", "scale: [2, 2]", "8: .*one of size and scale"),
        ("tags: [small]", "dtype: uint8", "5: values: 0.001 does not fit uint8"),
        ("tags: [small]", "layout: NHWC", "8: layout is also in the matrix"),
        ("tags: [small]", "expect: [1, 2]", "8: expect: .* needs 15 values"),
        ("tags: [small]", f"expect: {[1] * 15}", "8: expect: the reference disagrees"),
        ("tags: [small]", "before: {sise: [2, 2]}", "8: before: unknown key sise; did you mean size?"),
        ("tags: [small]", "exclude: {layout: NCWH}", "8: exclude: layout is never"),
        ("tags: [small]", "exclude: {layout: [NCHW, NHWC]}", "2: exclude leaves no case"),
        ("tags: [small]", "note: !!python/name:os.system", "8: the YAML tag .* is not allowed"),
        ("tags: [small]", "tags: &loop [*loop]", r"8: \*loop needs"),
        ("0.001", "1e39", "5: values: 1e.39 does not fit float32"),
        ("0.001, ", "", "5: values: .* needs 4 values, not 3"),
        ("values", "vaules", "5: unknown key vaules; did you mean values?"),
        ("[3, 5]", "[3, true]", "6: size: needs a number"),
        ("[NCHW, NHWC]", "[NCHW, nchw]", "2: duplicate case id größe/nchw"),
        ("[NCHW, NHWC]", "[]", "10: matrix: layout has no values"),
        ("[NCHW, NHWC]", "\n        - NCHW\n        - NWHC", "12: layout: .*did you mean NHWC?"),
        ("    size", "\tsize", "6: invalid YAML.*not tabs"),
        ("mode: ", "mode:\xa0", "[78]: invalid YAML.*no-break space"),
        ("cases:", "case:", "1: unknown key case; did you mean cases?"),
        ("cases:", "format: 2\ncases:", "1: this version reads format 1"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, expected):
    found = problems(tmp_path, CLEAN.replace(old, new))
    assert any(re.match(f"cases.yaml:{expected}", problem) for problem in found), found


def test_all_problems_come_at_once_and_once_each(tmp_path):
    second = CLEAN.removeprefix("cases:\n").replace("größe", "b")
    text = CLEAN.replace("linear", "lin").replace("tags", "tagz") + second.replace("tags: [small]", "size: 1")
    assert [problem.split(":")[1] for problem in problems(tmp_path, text)] == ["17", "7", "8"]


def test_any_name_prints_in_any_locale(tmp_path):
    load(tmp_path, CLEAN.replace("größe", "größe 👨\u200d💻"))
    write(
        tmp_path,
        chip_py="class Chip:\n  def run(self, case, inputs): return inputs[0]",
        known_yaml="divergences:",
    )
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = conformance(tmp_path, "run", "cases.yaml", "-b", "chip.py:Chip,known=known.yaml", env=ascii_only)
    assert (run.status, run.results[0]["name"]) == (1, "größe 👨\u200d💻")


def test_text_in_a_legacy_encoding_names_the_cause(tmp_path):
    [problem] = problems(tmp_path, CLEAN.encode("latin-1"))
    assert problem.startswith("cases.yaml:2: not UTF-8")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("[3, 5]", "[100000, 100000]"), "the limit is 268,435,456"),
        (CLEAN.replace("size: [3, 5]", "scale: [1e300, 1e300]"), "at most"),
        (
            "cases: [{name: a, op: eltwise, operation: sum, shape: [99999, 99999]}]",
            "the limit is 268,435,456",
        ),
        ("cases: [{name: a, op: prior_box, feature: [99999, 99999], image: [9, 9], min_size: 1}]", "limit"),
        (CLEAN + "".join(f"      k{axis}: {list(range(30))}\n" for axis in range(9)), "the limit is 100,000"),
        ("cases: " + "[" * 10**6, "nested deeper"),
        ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(999)), "nested deeper"),
        ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20)), "aliases"),
    ],
    ids=lambda _: "",
)
def test_input_past_a_limit_is_refused_before_it_is_built(tmp_path, text, words):
    tracemalloc.start()
    try:
        assert words in problems(tmp_path, text)[0]
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


def test_an_8k_frame_is_within_the_limits(tmp_path):
    [case] = load(
        tmp_path, "cases: {name: a, op: resize, mode: linear, shape: [1, 4, 4320, 7680], size: [9, 9]}"
    )
    assert case.output_shape() == (1, 4, 9, 9)


def test_ids_and_inputs_do_not_change_when_cases_are_added(tmp_path):
    entry = "- {name: a, op: eltwise, operation: sum, shape: [3], matrix: {dtype: %s}}\n"
    [alone] = load(tmp_path, "cases:\n" + entry % "[int8]")
    *_, among = load(tmp_path, "cases:\n" + entry.replace(" a,", " b,") % "[int8]" + entry % "[uint8, int8]")
    assert alone.id == among.id == "a/int8"
    assert np.array_equal(alone.arrays(), among.arrays())
    assert np.array_equal(make_case(alone.to_entry()).arrays(), alone.arrays())


def test_cases_that_differ_only_in_a_special_value_stay_apart(tmp_path):
    inputs = ", ".join(f"[{{values: {value}}}, {{}}]" for value in (".nan", ".inf", "0.0", "-0.0"))
    cases = load(
        tmp_path, f"cases: {{name: a, op: eltwise, operation: sum, shape: 1, matrix: {{inputs: [{inputs}]}}}}"
    )
    assert [str(case.arrays()[0][0]) for case in cases] == ["nan", "inf", "0.0", "-0.0"]
    assert len({corpus_hash([case.model_copy(update={"id": "a"})]) for case in cases}) == 4


def test_a_key_may_serve_only_part_of_a_matrix(tmp_path):
    text = CLEAN.replace("mode: linear", "rounding: floor").replace(
        "layout: [NCHW, NHWC]", "mode: [nearest, linear]"
    )
    assert [case.rounding for case in load(tmp_path, text)] == ["floor", "round_prefer_floor"]


def test_expect_may_be_rounded_but_not_wrong(tmp_path):
    text = "cases: [{name: a, op: eltwise, operation: div, shape: 1, inputs: [values: 2, values: 3], %s}]"
    assert load(tmp_path, text % "expect: 0.667")
    assert "disagrees" in problems(tmp_path, text % "expect: 0.666")[0]
    assert "disagrees" in problems(tmp_path, text % "expect: 1")[0]


def test_files_as_inputs(tmp_path):
    pixels = np.arange(18, dtype=np.uint8).reshape(2, 3, 3)
    Image.fromarray(pixels).save(tmp_path / "a.png")
    np.save(tmp_path / "wide.npy", np.full((3, 2, 3), 300))
    np.save(tmp_path / "pickle.npy", np.full((3, 2, 3), print), allow_pickle=True)
    text = (
        CLEAN.replace("[1, 1, 2, 2], values: [0.001, 2, 3, 4]", "[1, 3, 2, 3], file: %s") + "    dtype: uint8"
    )
    assert np.array_equal(load(tmp_path, text % "a.png")[0].arrays()[0][0], pixels.transpose(2, 0, 1))
    for name, words in (
        ("wide.npy", "does not fit"),
        ("pickle.npy", "cannot read"),
        ("no.png", "cannot read"),
    ):
        assert words in problems(tmp_path, text % name)[0]


def test_what_a_plug_in_sees():
    spec = make_case(
        {"name": "a", "op": "prior_box", "feature": [2, 3], "image": [9, 9], "min_size": 3, "step": 4}
    ).to_dict()
    assert spec == json.loads(json.dumps(spec)) == {
        "name": "a", "op": "prior_box", "dtype": "float32", "layout": "NCHW", "inputs": [], "feature": [2, 3],
        "image": [9, 9], "min_size": [3], "max_size": [], "aspect_ratio": [], "flip": True,
        "width": [], "height": [], "order": "max_first",
        "step": [4, 4], "offset_h": [0.5], "offset_w": [0.5], "normalized_bbox": True,
        "clip": False, "variance": [0.1],
    }  # fmt: skip


def test_the_corpus_is_as_large_as_promised_and_uses_no_tolerance():
    full = load_cases(tier="full")
    assert len(full) >= 50_000
    assert sum(case.tier == "default" for case in full) == len(load_cases()) >= 5_000
    assert not [case.id for case in full if case.tolerance]


@pytest.mark.parametrize("kind", ["cases", "config", "known"])
def test_the_published_schemas_are_current_and_take_our_own_files(kind):
    schema = json_schema(kind)
    assert json.loads((ROOT / "docs" / "schemas" / f"{kind}.json").read_text()) == schema
    files = {
        "cases": case_files(),
        "known": BACKENDS.glob("*/known.yaml"),
        "config": ROOT.glob("conformance/starter/conf*"),
    }
    validator = jsonschema.Draft202012Validator(schema)
    for file in files[kind]:
        validator.validate(json.loads(json.dumps(YAML(typ="safe").load(file))))
    assert not validator.is_valid({"cases": [{"op": "resize", "mode": "bilinear"}]})


KEYS = sorted(
    {key for op in OPS.values() for key in op.case.model_fields} | {"matrix", "exclude", "shape", "fill"}
)
WORDS = [*KEYS, *OPS, "linear", "sum", "uint8", "values", "file", "quant", "range", "", "a/b", "\x00"]
ODD = st.recursive(
    st.sampled_from([None, True, 0, 1, 2, -1, 0.5, 1e308, 10**400, float("nan"), *WORDS]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=6,
)
ENTRIES = [
    {"name": "a", "op": "resize", "mode": "linear", "shape": [1, 1, 2, 2], "size": [3, 3]},
    {"name": "a", "op": "eltwise", "operation": "sum", "shape": [2]},
    {"name": "a", "op": "prior_box", "feature": [1, 1], "image": [9, 9], "min_size": 3},
]


def refusal_has_a_place(read, path, content):
    path.write_bytes(content)
    try:
        read(path)
    except UserError as error:
        assert all(re.match(rf"{re.escape(str(path))}:\d+: ", problem) for problem in error.problems), error  # noqa: PT017


@FUZZ
@given(st.sampled_from(ENTRIES), st.dictionaries(st.sampled_from(KEYS), ODD, max_size=2))
def test_odd_values_are_loaded_or_refused_with_a_line(tmp_path, entry, changes):
    content = json.dumps({"cases": [entry | changes]}).replace("NaN", ".nan").encode()
    refusal_has_a_place(lambda path: corpus_hash(load_cases([path])), tmp_path / "odd.yaml", content)


@FUZZ
@given(st.data())
def test_damaged_files_are_loaded_or_refused_with_a_line(tmp_path, data):
    readers = [
        (CLEAN.encode(), lambda path: load_cases([path])),
        ((ROOT / "conformance/starter/conformance.yaml").read_bytes(), read_config),
        (
            b"divergences:\n- {id: a, cause: b, cases: c, where: {rank: {min: 2}}, symptom: {edge: 1}}",
            lambda path: read_known([path]),
        ),
    ]
    content, read = data.draw(st.sampled_from(readers))
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(
        st.binary(max_size=2)
        | st.sampled_from([b"&a ", b"*a ", b"<<: ", b"? ", b"!!int ", b"\n- ", b"[", b"{"])
    )
    refusal_has_a_place(
        read, tmp_path / "bad.yaml", content[:start] + patch + content[start + data.draw(st.integers(0, 9)) :]
    )

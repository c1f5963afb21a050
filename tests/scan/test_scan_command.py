"""`conformance scan` as a user meets it: verdicts by node, the files that it writes, and bad models."""

import contextlib
import json

import numpy as np
import onnx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ml_dtypes import bfloat16

from conformance.core.errors import UserError
from conformance.formats.request import ScanRequest
from conformance.ops import load_cases
from conformance.run.settings import Settings
from conformance.tools.scan.case_file import merge, write_cases
from conformance.tools.scan.outcomes import by_outcome, outcome
from conformance.tools.scan.reading import read_here, read_model
from conformance.tools.scan.scanning import scan
from tests.command_line import conformance, write
from tests.needs import imported
from tests.scan.scanned import Scanned, save_onnx
from tests.scan.ssd_prototxts import mobilenet_ssd

GRAPH = """(float[1,2,4,5] x) => (float[] y) {
    a = Add(x, c) b = Add(a, c) m = Mul(a, b) y = Resize<mode="linear">(m, , s) w = local.Warp(y) }"""
CONSTANTS = {"c": np.linspace(0, 1, 20, dtype=np.float32).reshape(4, 5), "s": np.float32([1, 1, 2, 2])}
NAME = "../../x\x1b[2J\n'); import os #"


def test_each_node_gets_each_backends_verdict(tmp_path):
    model = onnx.load(save_onnx(tmp_path, GRAPH, **CONSTANTS))
    model.graph.node[2].name = NAME
    onnx.save(model, tmp_path / "model.onnx")
    only_adds = """
        from conformance import Unsupported
        class Adder:
            name = "adder"
            def run(self, case, inputs):
                if len(inputs) < 2:
                    raise Unsupported("no resize")
                return inputs[0] + inputs[1]
    """
    write(tmp_path, adder_py=only_adds, onnx_py="raise SystemExit('code from the folder of the model ran')")
    done = conformance(
        tmp_path, "scan", "model.onnx", "-b", "reference", "-b", "adder.py:Adder", out="reports/scan"
    )
    assert done.status == 1
    nodes = {node["name"]: node for node in json.loads((done.out / "scan.json").read_text())["nodes"]}
    states = {
        name: [each["state"] for each in node.get("backends", {}).values()] for name, node in nodes.items()
    }
    assert states == {
        "a": ["reproduces", "reproduces"],
        "b": ["reproduces", "reproduces"],
        NAME: ["reproduces", "differs"],
        "y": ["reproduces", "unsupported"],
        "w": [],
    }
    for line in (
        "4 nodes stated as 3 cases; 1 not stated",
        "adder, node by node: WRONG",
        "reference, node by node: no node is wrong",
        "DIFFERS on: adder",
        "no call in: adder",
        "local.Warp: w",
    ):
        assert line in done.text
    assert "\x1b" not in done.text
    assert len(list((done.out / "cases-constants").iterdir())) == 1


def result(verdict, route="a", **more):
    return {"verdict": verdict, "route": route, **more}


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([result("fail", known=True, divergence="drift")], ("differs", "known: drift")),
        (
            [result("pass"), result("fail", "b", cause="truncation")],
            ("differs", "b: truncation; passes by a"),
        ),
        ([result("pass"), result("crash", "b")], ("fails", "b: crash; passes by a")),
        ([result("pass", composed=True), result("unsupported", "b")], ("reproduces", "composed")),
        ([result("pass", ties=3)], ("ties", "")),
        ([result("unsupported", message="no int64")], ("unsupported", "no int64")),
        ([], ("not run", "")),
    ],
)
def test_only_a_clean_pass_reproduces(results, expected):
    assert outcome(results) == expected


def test_hundreds_of_nodes_take_a_few_lines(tmp_path):
    nodes = " ".join(f"y{n} = Add(x, c{n})" for n in range(200))
    constants = {f"c{n}": np.full([n % 20 + 1, 1], n, np.float32) for n in range(200)}
    path = save_onnx(tmp_path, f"(float[3] x) => (float[] y0) {{ {nodes} }}", **constants)
    cases = merge(read_here(ScanRequest(str(path))).nodes)
    assert len(list(by_outcome(cases, {}, everything=False))) < 15
    assert len(list(by_outcome(cases, {}, everything=True))) > 200


@pytest.mark.parametrize("name", ["cases.yaml", "scan.json", "results.jsonl", "index.html"])
def test_a_users_file_is_never_replaced(name, tmp_path):
    (tmp_path / name).write_text("mine")
    request = ScanRequest(str(save_onnx(tmp_path, GRAPH, **CONSTANTS)))
    with pytest.raises(UserError, match=name):
        scan(request, Settings(out=tmp_path), None, judging=False, everything=False)
    assert (tmp_path / name).read_text() == "mine"


def test_its_own_files_are_replaced_until_they_are_edited(tmp_path):
    path = save_onnx(tmp_path, GRAPH, **CONSTANTS)
    assert Scanned(path).cases.keys() == Scanned(path).cases.keys()
    [constant] = (tmp_path / "cases-constants").iterdir()
    for file in (constant, tmp_path / "cases.yaml"):
        edited = file.read_bytes() + b"# mine\n"
        file.write_bytes(edited)
        with pytest.raises(UserError, match=file.name):
            Scanned(path)
        assert file.read_bytes() == edited


def test_constants_of_every_type_come_back_from_the_reader(tmp_path):
    constants = {"c": np.arange(20).astype(bfloat16), "d": np.array(True), "e": np.uint64([2**64 - 1])}
    graph = "(bfloat16[20] x, bool[2] b, uint64[2] u) => (bool[] y) "
    graph += "{ m = Mul(x, c) y = Or(b, d) n = Min(u, e) }"
    nodes = read_model(ScanRequest(str(save_onnx(tmp_path, graph, **constants))), 2**32).nodes
    write_cases(tmp_path / "cases.yaml", merge(nodes))
    for case, constant in zip(load_cases([tmp_path / "cases.yaml"]), constants.values(), strict=True):
        np.testing.assert_array_equal(case.arrays()[1], constant, strict=True)


def test_a_model_that_never_finishes_loses_only_the_nodes_that_need_a_run(tmp_path):
    imported("onnxruntime")
    graph = """(float[3] x, bool go) => (float[] y) { a = Add(x, x)
        l = Loop(, go, x) <body = o (int64 i, bool c, float[] v) => (bool d, float[] u) {
            d = Identity(c) u = Neg(v) }>
        y = Mul(l, l) }"""
    first, second = read_model(ScanRequest(str(save_onnx(tmp_path, graph))), 2**32, run_seconds=0.3).nodes
    assert first.entry["operation"] == "sum"
    assert "running the model failed (no answer within 0.3 s)" in second.reason


@pytest.mark.parametrize("name", ["m.onnx", "m.tflite", "m.prototxt", "m.pt"])
@pytest.mark.parametrize("content", [b"", b"\x1c\0\0\0TFL3\xff\xff", b"version 1\nsize 90405214\n"])
def test_a_file_that_is_no_model_is_refused(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}|pip install"):
        read_here(ScanRequest(str(tmp_path / name)))


def test_a_model_with_nothing_to_judge_does_not_pass(tmp_path):
    save_onnx(tmp_path, "(float[2] x) => (float[] y) { y = local.Warp(x) }")
    done = conformance(tmp_path, "scan", "model.onnx", "-b", "reference")
    assert done.status == 2
    assert "local.Warp: y" in done.text
    assert "nothing to judge" in done.text


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(0, 3000), st.sampled_from(b'019-{}:" xe\xff')), min_size=1, max_size=3))
def test_a_damaged_prototxt_gives_loadable_cases_or_a_message(tmp_path, edits):
    content = bytearray(mobilenet_ssd().encode())
    for position, byte in edits:
        content[position] = byte
    (tmp_path / "net.prototxt").write_bytes(content)
    reading = None
    with contextlib.suppress(UserError):
        reading = read_here(ScanRequest(str(tmp_path / "net.prototxt")))
    if reading:
        assert all(
            bool(node.entry) != bool(node.reason) for node in Scanned(tmp_path / "net.prototxt").reading.nodes
        )

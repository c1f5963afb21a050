"""Every rewrite computes what its node does, whichever runtime would make a fix choose it."""

import numpy as np
import onnx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from conformance.formats.request import ScanRequest
from conformance.tools.fix.alone import Alone
from conformance.tools.fix.eltwise import eltwise_rewrites
from conformance.tools.fix.resize.plain import plain_rewrites
from conformance.tools.fix.resize.restated import restated_rewrites
from conformance.tools.fix.sites import find_sites
from conformance.tools.scan.reading import read_here
from tests.needs import installed
from tests.scan.scanned import save_onnx

RULES = ("half_pixel", "pytorch_half_pixel", "half_pixel_symmetric", "asymmetric", "align_corners")


@pytest.fixture(scope="module")
def onnxruntime():
    with installed("onnxruntime") as backend:
        yield backend


def only_site(path, shapes=()):
    nodes = read_here(ScanRequest.parse(path, shapes, [])).nodes
    return find_sites(path, nodes).get("y")


def assert_all_right(backend, site, rewrites, folder):
    alone, rewrites = Alone(site, {backend: False}, folder), list(rewrites)
    assert rewrites
    assert alone.probes
    assert not [rewrite.description for rewrite in rewrites if alone.seconds(rewrite.nodes) is None]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    mode=st.sampled_from(["nearest", "linear", "cubic"]),
    rule=st.sampled_from([*RULES, "tf_crop_and_resize"]),
    rounding=st.sampled_from(["floor", "ceil", "round_prefer_floor", "round_prefer_ceil"]),
    flags=st.tuples(st.booleans(), st.booleans()),
    dtype=st.sampled_from(["float", "double", "float16", "uint8"]),
    lengths=st.tuples(st.integers(1, 12), st.integers(3, 12)),
    size=st.tuples(st.integers(1, 12), st.integers(1, 12)),
    sizing=st.sampled_from(["stretch", "not_larger", "not_smaller", "scales"]),
    is_open=st.booleans(),
)
def test_plain_resizes(
    onnxruntime, tmp_path_factory, mode, rule, rounding, flags, dtype, lengths, size, sizing, is_open
):
    folder, crops = tmp_path_factory.mktemp("model"), rule == "tf_crop_and_resize"
    assume(not crops or sizing == "stretch")
    attributes = f'mode="{mode}", coordinate_transformation_mode="{rule}", nearest_mode="{rounding}"'
    attributes += f", axes=[3, 1], extrapolation_value=7.0, exclude_outside={flags[0]:d}"
    attributes += f", antialias={flags[1] and mode != 'nearest':d}"
    if sizing == "scales":
        constants = {"scales": np.float32(size) / 4 + np.float32(0.3)}
    else:
        constants = {"sizes": np.int64(size)}
        attributes += f', keep_aspect_ratio_policy="{sizing}"'
    constants |= {"roi": np.float32([-0.25, 0.125, 0.75, 1.25])} if crops else {}
    inputs = ",".join(name if name in constants else "" for name in ("roi", "scales", "sizes")).rstrip(",")
    shape = "1,{},2,{}".format(*lengths)
    graph = f"({dtype}[{'1,h,2,w' if is_open else shape}] x) => ({dtype}[?,?,?,?] y)"
    path = save_onnx(folder, f"{graph} {{ y = Resize<{attributes}>(x,{inputs}) }}", **constants)
    site = only_site(path, [f"x={shape}"])
    assume(site)
    assert_all_right(onnxruntime, site, plain_rewrites(site), folder)


@pytest.mark.parametrize(("opset", "op_type"), [(9, "Upsample"), (10, "Resize")])
def test_open_lengths_before_onnx_had_range(onnxruntime, tmp_path, opset, op_type):
    graph = f'(float[1,2,h,w] x) => (float[1,2,?,?] y) {{ y = {op_type}<mode="linear">(x, s) }}'
    site = only_site(save_onnx(tmp_path, graph, opset, s=np.float32([1, 1, 1.5, 2.25])), ["x=1x2x5x7"])
    assert_all_right(onnxruntime, site, plain_rewrites(site), tmp_path)


@pytest.mark.parametrize(
    ("shape", "scale", "keeps_antialias"), [("4,6", 1.5, False), ("h,w", 1.5, False), ("h,w", 0.5, True)]
)
def test_an_attribute_is_dropped_only_where_no_length_needs_it(
    onnxruntime, tmp_path, shape, scale, keeps_antialias
):
    graph = f'(float[1,2,{shape}] x) => (float[1,2,?,?] y) {{ y = Resize<mode="linear", antialias=1>(x,,s) }}'
    site = only_site(save_onnx(tmp_path, graph, s=np.float32([1, 1, scale, scale])), ["x=1x2x4x6"])
    rewrites = list(restated_rewrites(site))
    assert ("antialias" in rewrites[0].description) == keeps_antialias
    assert_all_right(onnxruntime, site, rewrites, tmp_path)


def test_a_size_that_enlarges_the_scanned_input_may_shrink_another(tmp_path):
    graph = '(float[1,2,h,w] x) => (float[1,2,9,9] y) { y = Resize<mode="linear", antialias=1>(x,,,s) }'
    site = only_site(save_onnx(tmp_path, graph, s=np.int64([1, 2, 9, 9])), ["x=1x2x4x6"])
    assert not list(restated_rewrites(site))


def test_an_open_height_that_happens_to_keep_its_length_is_still_resized(onnxruntime, tmp_path):
    graph = '(float[1,h,w,3] x) => (float[1,9,9,3] y) { y = Resize<mode="linear">(x,,,s) }'
    site = only_site(save_onnx(tmp_path, graph, s=np.int64([1, 9, 9, 3])), ["x=1x9x6x3"])
    assert_all_right(onnxruntime, site, plain_rewrites(site), tmp_path)


@pytest.mark.parametrize(
    ("dtype", "node"),
    [
        *(
            ("float", node)
            for node in ("Mean(a, b, a)", "Sum(a, b)", "Min(a, b, a)", "PRelu(a, b)", "Pow(a, c)")
        ),
        *(("int8", node) for node in ("Mul(a, b)", "Sub(b, a)", "Div(a, b)")),
        *(("uint8", f'BitShift<direction="{side}">(a, b)') for side in ("LEFT", "RIGHT")),
        ("int32", "Mod(a, b)"),
        ("float16", "Max(a, b)"),
        ("float", "GreaterOrEqual(a, b)"),
    ],
)
def test_eltwise(onnxruntime, tmp_path, dtype, node):
    result = "bool" if node.startswith("Greater") else dtype
    graph = f"({dtype}[2,5,3] a, {dtype}[5,1] b) => ({result}[2,5,3] y) {{ y = {node} }}"
    path = save_onnx(tmp_path, graph, c=np.float32(3))
    onnx.checker.check_model(path, full_check=True)
    site = only_site(path)
    assert_all_right(onnxruntime, site, eltwise_rewrites(site), tmp_path)

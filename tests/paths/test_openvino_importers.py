"""`openvino,via=onnx` and `via=tflite`, with the real importers."""

import pytest

from conformance.core.errors import UserError
from conformance.run.targets import Target
from tests.backends.examining import examine, reason
from tests.cases import corpus, new_case
from tests.needs import installed

IMAGE = {"op": "resize", "mode": "linear", "shape": [1, 2, 5, 7], "size": [9, 4]}


@pytest.fixture(scope="module", params=["onnx", "tflite"])
def backend(request):
    with installed(f"openvino,via={request.param}") as running:
        yield running


def outcomes(backend, case):
    results = examine(backend, case)
    assert not any(result.get("stale") for result in results)
    return {(one["verdict"], one.get("divergence"), one.get("known_from")) for one in results}


@pytest.mark.parametrize(
    "case",
    [
        IMAGE,
        IMAGE | {"layout": "NHWC", "dtype": "int8", "quant": {"scale": 0.1}},
        {
            "op": "eltwise",
            "operation": "sub",
            "inputs": [{"shape": [3], "constant": True}, {"shape": [2, 3]}],
        },
    ],
)
def test_a_file_that_is_imported_right_passes(backend, case):
    assert outcomes(backend, case) == {("pass", None, None)}


def test_a_fault_of_the_plugin_needs_no_second_entry(backend):
    assert outcomes(backend, "min-nan-either-side") == {("fail", "min-max-drop-nan", "openvino")}


def test_each_fault_of_the_importer_shows_where_it_is_listed(backend):
    known = backend.known()
    own = [entry for entry in known.entries if entry not in known.borrowed and not entry.cpu_dependent]
    assert own
    for entry in own:
        case = (entry.cases or sorted(entry.recorded))[0]
        assert entry.id in {divergence for _, divergence, _ in outcomes(backend, case)}, case


def test_a_refusal_is_unsupported_in_the_importers_words(backend):
    case, words = {
        "onnx": (IMAGE | {"coordinates": "half_pixel_symmetric"}, "is not supported"),
        "tflite": ("all-pairs/bitwise_xor/uint8", "No translator found for BITWISE_XOR"),
    }[backend.target.via]
    assert words in reason(backend, case)


def test_the_subset_leaves_out_only_cases_of_the_corpus():
    subset, whole = (Target.parse(f"openvino,via=onnx{more}").adapter() for more in ("", ",cases=all"))
    named, other = corpus()["signs-of-division/div"], corpus()["network/thumbnail"]
    assert "cases=all" in subset.leaves_out(other)
    assert not any([subset.leaves_out(named), subset.leaves_out(new_case(**IMAGE)), whole.leaves_out(other)])


def test_an_unknown_importer_is_named():
    with pytest.raises(UserError, match="via is one of onnx, tflite"):
        Target.parse("openvino,via=caffe").adapter()

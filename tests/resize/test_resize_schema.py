"""Which resize cases are refused, and which keys are dropped."""

import pytest

from conformance.core.schema.loader import CORPUS
from conformance.ops import load_cases
from tests.cases import new_case

USUAL = {"mode": "linear", "shape": [1, 2, 4, 5], "size": [6, 7]}
CROP = {"coordinates": "tf_crop_and_resize", "roi": [0, 0, 1, 1]}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scale": [2, 2]}, "one of size and scale"),
        ({"size": [6]}, "one entry for each"),
        ({"size": None, "scale": [0.1, 1]}, "length 0"),
        ({"size": None, "scale": [1e300, 1]}, "at most"),
        ({"size": [1, 2**20 + 1]}, "at most"),
        ({"shape": [1, 1, 2, 10**6], "size": [10**6, 2]}, "between passes"),
        ({"axes": [2, -2]}, "twice"),
        ({"mode": "area", "coordinates": "align_corners"}, "area needs"),
        ({"mode": "cubic", "coordinates": "align_corners_half_pixel"}, "needs mode"),
        ({"coordinates": "align_corners_half_pixel", "antialias": True}, "no antialias"),
        ({"coordinates": "tf_crop_and_resize"}, "a start and an end"),
        ({"step_bits": 10, "mode": "cubic"}, "nearest or linear"),
        ({"step_bits": 10, "size": None, "scale": [2, 2]}, "needs size"),
        ({"dtype": "bool"}, "nearest only"),
        ({"dtype": "uint8", "border": "constant", "border_value": 300}, "does not fit"),
        ({"dtype": "uint8", **CROP, "extrapolation_value": 0.5}, "does not fit"),
        ({"dtype": "uint8", "quant": {"scale": 1}, "output_dtype": "int32"}, "quantized input needs"),
        ({"mode": "cubic", "output_dtype": "uint8", "intermediate": "clamped"}, "same type"),
        ({"alpha": "premultiplied"}, "uint8"),
        ({"sweep": 4, "aspect": "not_larger"}, "without aspect"),
    ],
)
def test_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        new_case("resize", **USUAL | keys)


@pytest.mark.parametrize(
    ("base", "idle"),
    [
        ({}, {"rounding": "floor", "cubic_a": -0.5, "lobes": 2, "border_value": 3, "scale_from": "lengths"}),
        ({"dtype": "uint8"}, {"intermediate": "clamped"}),
        ({"mode": "nearest"}, {"border": "constant", "border_value": 3, "antialias": True}),
        ({"mode": "adaptive"}, {**CROP, "border": "exclude"}),
        ({"mode": "area"}, {"border": "exclude"}),
    ],
)
def test_a_key_without_effect_never_reaches_a_backend(base, idle):
    assert new_case("resize", **USUAL | base | idle).to_dict() == new_case("resize", **USUAL | base).to_dict()


@pytest.mark.parametrize(
    ("keys", "lengths"),
    [
        ({"scale": [0.7, 0.5]}, (7, 2)),
        ({"scale": [0.35, 0.5], "length_rounding": "half_even"}, (4, 2)),
        ({"size": [5, 5], "aspect": "not_larger"}, (5, 3)),
        ({"size": [5, 5], "aspect": "not_larger", "length_rounding": "floor"}, (5, 2)),
        ({"size": [5, 5], "aspect": "not_smaller"}, (10, 5)),
    ],
)
def test_output_lengths(keys, lengths):
    assert new_case("resize", mode="linear", shape=[1, 1, 10, 5], **keys).output_shape() == (1, 1, *lengths)


def test_a_sweep_visits_every_pair_once():
    steps = new_case("resize", **USUAL, sweep=3).steps()
    pairs = [(step.inputs[0].shape[3], step.output_shape()[3]) for step in steps]
    assert pairs == [(n, m) for n in (1, 2, 3) for m in (1, 2, 3)]


def test_the_full_tier_loads_and_every_case_says_what_it_hunts():
    cases = load_cases([CORPUS / "resize"], "full")
    assert len(cases) >= 35_000
    assert all(case.note for case in cases)

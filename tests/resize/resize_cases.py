"""Resize cases for tests: written out, drawn at random, or from the corpus."""

from functools import cache
from typing import get_args

from hypothesis import reject
from hypothesis import strategies as st

from conformance.core.judging.trial import Trial
from conformance.core.schema.loader import CORPUS
from conformance.ops import load_cases
from conformance.ops.resize.case import MODES_OF_COORDINATES
from conformance.reference.resize.spec import Border, Coordinates, Mode, Rounding
from tests.cases import new_trial

TYPES = [
    {},
    {},
    {"dtype": "float64"},
    {"dtype": "float16"},
    {"dtype": "bfloat16"},
    {"dtype": "uint8"},
    {"dtype": "int16"},
    {"dtype": "int32"},
    {"dtype": "uint8", "output_dtype": "float32"},
    {
        "dtype": "int8",
        "quant": {"scale": 0.3, "zero_point": 7},
        "output_quant": {"scale": 0.2, "zero_point": -9},
    },
    {"dtype": "uint8", "quant": {"scale": 0.1, "zero_point": -10}, "output_dtype": "float32"},
]


def trial(**keys):
    return new_trial("resize", **keys)


def row(values, **keys):
    """A trial on one row of literal values."""
    return trial(inputs=[{"shape": [1, 1, len(values)], "values": values}], **keys)


@cache
def corpus_trials():
    return [Trial(step) for case in load_cases([CORPUS / "resize"]) for step in case.steps()]


@st.composite
def random_trials(draw, longest, fills=("random",)):
    def one_of(choices):
        return draw(st.sampled_from(choices))

    def each_axis(strategy, times=1):
        return [draw(strategy) for _ in range(count * times)]

    count, mode = one_of([1, 2, 2]), one_of(get_args(Mode))
    rules = [rule for rule in get_args(Coordinates) if mode in MODES_OF_COORDINATES.get(rule, [mode])]
    lengths = st.integers(1, longest)
    keys = {
        "shape": [1, one_of([1, 2]), *each_axis(lengths)],
        "mode": mode,
        "coordinates": one_of(["half_pixel", "align_corners_half_pixel"] if mode == "area" else rules),
        "rounding": one_of(get_args(Rounding)),
        "border": one_of(get_args(Border)),
        "border_value": 50,
        "antialias": draw(st.booleans()),
        "cubic_a": one_of([-0.75, -0.5, -1]),
        "lobes": one_of([1, 2, 3]),
        "roi": each_axis(st.integers(-6, 26).map(lambda twentieths: twentieths / 20), 2),
        "extrapolation_value": 9,
        "length_rounding": one_of([None, "floor", "half_up", "half_even"]),
        "scale_from": one_of([None, "lengths"]),
        "fill": one_of(fills),
        "seed": draw(st.integers(0, 99)),
        **one_of(TYPES),
    }
    if draw(st.booleans()):
        keys |= {"size": each_axis(lengths), "aspect": one_of(["stretch", "stretch", "not_larger"])}
        if mode in ("nearest", "linear") and draw(st.booleans()):
            keys |= {"step_bits": one_of([4, 10]), "border": "replicate", "antialias": False}
    else:
        keys["scale"] = each_axis(st.integers(4, 44).map(lambda twentieths: twentieths / 20))
    try:
        return trial(**keys)
    except ValueError:
        reject()

"""Python numbers and strided arrays as inputs: what a case means by them, and what each backend gets."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.core.tensors import DTYPES
from conformance.core.views import KINDS, with_views
from conformance.explain.reproduce.script import script
from conformance.explain.reproduce.shrinking import Shrinker
from conformance.run.attempts import attempts
from conformance.run.backend import open_backend
from tests.backends.examining import by_route, examine
from tests.cases import new_case, new_trial, seeded
from tests.needs import installed

# Takes an array's address, as a binding to C would.
BY_ADDRESS = """
import ctypes
import numpy as np

class Packed:
    def run(self, case, inputs):
        assert all(set(x) == {"shape"} for x in case.to_dict()["inputs"])
        a, b = (np.frombuffer(ctypes.string_at(x.ctypes.data, x.nbytes), x.dtype) for x in inputs)
        return (a - b).reshape(inputs[0].shape)

class Strided(Packed):
    takes_views = True
"""


@seeded(150)
@given(
    st.sampled_from(list(KINDS)),
    st.sampled_from(DTYPES),
    st.sampled_from(["NCHW", "NHWC"]),
    st.lists(st.integers(2, 4), min_size=2, max_size=4),
    st.data(),
)
def test_a_view_has_the_inputs_values_and_other_strides(kind, dtype, layout, shape, data):
    along = data.draw(st.lists(st.integers(0, len(shape) - 1), min_size=2, unique=True))
    tensors = [{"shape": [1, 1, 1, 1]}, {"shape": shape, "view": kind, "along": along}]
    trial = new_trial("eltwise", operation="max", dtype=dtype, layout=layout, inputs=tensors)
    _, view = with_views(trial.backend_inputs, trial.views)
    assert view.tobytes() == trial.backend_inputs[1].tobytes()
    assert not view.flags.c_contiguous


def test_along_names_axes_channels_first_in_either_layout():
    tensors = [{"shape": [2, 3, 4, 5]}, {"shape": [3, 4, 5], "view": "expanded", "along": 0}]
    trial = new_trial("eltwise", operation="sum", layout="NHWC", inputs=tensors)
    assert with_views(trial.backend_inputs, trial.views)[1].strides[1:] == (20, 4, 0)


@pytest.mark.parametrize(
    ("tensor", "problem"),
    [
        ({"shape": [2, 2], "along": [0]}, "no effect without view"),
        ({"shape": [2, 2], "view": "sliced", "along": [2]}, "has no axis 2"),
        ({"shape": [2, 2], "view": "sliced", "along": [1, -1]}, "twice"),
        ({"shape": [2], "view": "transposed"}, "at least 2"),
        ({"shape": [], "view": "sliced"}, "at least 1"),
        ({"shape": [2, 2], "view": "sliced", "constant": True}, "cannot be a view"),
        ({"shape": [2, 2], "view": "expanded", "along": 0, "values": [1, 2, 1, 3]}, "values that repeat"),
        ({"shape": [2**14, 2**14], "view": "stepped"}, "the array behind the view"),
        ({"scalar": 2, "shape": [1]}, "takes no other key"),
        ({"scalar": 0.5}, "0.5 does not fit int8"),
        ({"scalar": 300}, "300 does not fit int8"),
    ],
)
def test_a_view_or_scalar_that_cannot_be_is_refused(tensor, problem):
    with pytest.raises(ValueError, match=problem):
        new_case("eltwise", operation="sum", dtype="int8", inputs=[{"shape": [1]}, tensor])


def test_only_a_plugin_that_asks_for_views_gets_them_and_its_script_shows_them(tmp_path):
    (tmp_path / "chip.py").write_text(BY_ADDRESS)
    tensors = [{"view": "sliced"}, {"view": "transposed"}]
    trial = new_trial("eltwise", operation="sub", shape=[1, 3, 20, 30], inputs=tensors)
    with open_backend(f"{tmp_path}/chip.py:Packed") as backend:
        assert [result["verdict"] for result in examine(backend, trial.case)] == ["pass"]
    with open_backend(f"{tmp_path}/chip.py:Strided") as backend:
        assert [result["cause"] for result in examine(backend, trial.case)] == [
            "only when an input is a view"
        ]
        [attempt] = attempts(backend, trial)
        shrunk = Shrinker(backend).shrink(attempt.failure, np.inf)
        source = script(backend, shrunk, "strides")
    assert shrunk.trial.inputs[0].size <= 8
    assert "x0 = sliced(x0, [" in source
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)


@pytest.mark.parametrize(("dtype", "wider"), [("float16", "float32"), ("float32", "float64")])
def test_a_python_float_may_be_rounded_to_the_tensors_type_or_kept_and_no_other_way(dtype, wider):
    tensors = [{"shape": [999], "range": [1, 99]}, {"scalar": 0.7}]
    trial = new_trial("eltwise", operation="mod", dtype=dtype, inputs=tensors)
    x, rounded = trial.inputs[0], np.array(0.7, dtype)
    outputs = [x % rounded, (x.astype(wider) % 0.7).astype(dtype), x % np.nextafter(rounded, 1)]
    assert (outputs[0] != outputs[1]).any()
    assert [trial.judge(output).verdict for output in outputs] == ["pass", "pass", "fail"]


@pytest.mark.parametrize(
    ("name", "route", "call"),
    [
        ("torch", "scalar", "((-0.7) - t1)"),
        ("tensorflow", "scalar", "((-0.7) - t1)"),
        ("opencv", "cv2.subtract scalar", "cv2.subtract(-0.7, a)"),
    ],
)
def test_a_framework_gets_the_number_itself(name, route, call):
    case = new_case("eltwise", operation="sub", shape=[3, 5], inputs=[{"scalar": -0.7}, {}])
    with installed(name) as backend:
        result = by_route(backend, case)[route]
    assert (result["verdict"], result["call"]) == ("pass", call)

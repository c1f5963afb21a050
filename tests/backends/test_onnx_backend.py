"""Modules that implement `onnx.backend`, run with no code of the user's."""

import pytest

from conformance.core.errors import UserError
from conformance.run.backend import Unavailable, open_backend
from tests.backends.examining import reason, verdicts
from tests.cases import new_case
from tests.command_line import conformance, sums, write
from tests.needs import installed

PICKY = """
import numpy as np
from onnx.backend.base import Backend, BackendRep

class Subtracts(BackendRep):
    def run(self, inputs):
        return [inputs[0] - inputs[1]]

class Picky(Backend):
    @classmethod
    def is_compatible(cls, model, device="CPU"):
        return model.graph.node[0].op_type != "Mul"

    @classmethod
    def prepare(cls, model, device="CPU"):
        if model.graph.node[0].op_type == "Div":
            raise NotImplementedError("no divider")
        return Subtracts()

    @classmethod
    def supports_device(cls, device):
        return device == "NPU"
"""


@pytest.fixture
def picky(tmp_path, monkeypatch):
    (tmp_path / "picky.py").write_text(PICKY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return "onnx-backend,module=picky:Picky"


def test_a_real_module_runs_all_three_ops():
    with installed("onnx-backend,module=onnxruntime.backend") as backend:
        assert backend.version
        for name in ("tie-rounds-up", "three-input-sum", "three-offsets"):
            assert set(verdicts(backend, name).values()) == {"pass"}
        reused = new_case("resize", mode="cubic", shape=[1, 1, 3, 4], size=[5, 5], before=[{"size": [2, 9]}])
        assert set(verdicts(backend, reused).values()) == {"pass"}
        assert set(verdicts(backend, "scale-keeps-length").values()) == {"unsupported"}


def test_a_module_is_judged_and_may_decline(picky):
    with installed(f"{picky},device=NPU") as backend:
        assert verdicts(backend, new_case("eltwise", operation="sub", shape=[3])) == {"Sub": "pass"}
        assert verdicts(backend, new_case("eltwise", operation="max", shape=[3])) == {"Max": "fail"}
        assert "is_compatible" in reason(backend, new_case("eltwise", operation="prod", shape=[3]))
        assert reason(backend, new_case("eltwise", operation="div", shape=[3])) == "no divider"


def test_a_device_that_it_lacks_is_absent(picky):
    with pytest.raises(Unavailable, match="does not support the device CPU") as raised, open_backend(picky):
        pass
    assert raised.value.absent


@pytest.mark.parametrize(
    ("options", "message"),
    [("", "name a module"), (",module=os;print()", "name a module"), (",module=nowhere", "No module named")],
)
def test_a_bad_module_is_a_user_error(options, message):
    with pytest.raises(UserError, match=message), open_backend(f"onnx-backend{options}"):
        pass


@pytest.mark.parametrize("module", ["mine", "mine.py", "mine:Runtime", "mine.py:Runtime"])
def test_a_module_or_file_in_the_working_folder_is_found(tmp_path, module):
    source = (
        "from onnxruntime.backend import prepare, supports_device\nimport onnxruntime.backend as Runtime\n"
    )
    write(tmp_path, mine_py=source, cases_yaml=sums(1))
    run = conformance(tmp_path, "run", "cases.yaml", "-b", f"onnx-backend,module={module}")
    assert (run.status, {result["verdict"] for result in run.results}) == (0, {"pass"}), run.text

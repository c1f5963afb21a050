import re
from pathlib import Path

import pytest
from hypothesis import given

from conformance.backends.torch import eltwise, kept_on_device
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.run.backend import Unavailable, open_backend
from conformance.run.targets import Target
from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, SUM, ask, unreached
from tests.backends.examining import by_route, verdicts
from tests.cases import new_trial
from tests.needs import installed


@pytest.fixture(scope="module")
def backend():
    with installed("torch") as running:
        yield running


@pytest.fixture(scope="module")
def lazy(backend):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent))
        with open_backend("torch,device=lazy,import=lazy_device") as running:
            yield running


def test_every_mode_and_flag_of_interpolate_is_reached(backend):
    documented = ask(backend, "F.interpolate.__doc__").partition("mode (str)")[2].partition("Default")[0]
    modes = re.findall(r"``'([a-z-]+)'``", documented)
    flags = set(ask(backend, "list(inspect.signature(F.interpolate).parameters)")) - {"input"}
    assert {"nearest-exact", "trilinear"} <= set(modes)
    assert "recompute_scale_factor" in flags
    patterns = [rf" {flag}=" for flag in flags]
    for mode in modes:
        patterns += [
            f"{way}.*mode='{mode}'" for way in (" size=", " scale_factor=", "movedim", r"tensor\(x0\)\n")
        ]
    patterns += [
        rf"size=\({', '.join([r'[0-9]+'] * rank)},?\), mode='{mode}'"
        for rank in (1, 2, 3)
        for mode in ("nearest", "nearest-exact", "area")
    ]
    patterns += [
        rf"'{mode}', align_corners=True\)" for mode in ("linear", "bilinear", "trilinear", "bicubic")
    ]
    patterns += [
        f"'{mode}'{flag}, antialias"
        for mode in ("bilinear", "bicubic")
        for flag in ("", ", align_corners=True")
    ]
    patterns += [f"quantized.*'{mode}'" for mode in ("nearest", "nearest-exact", "bilinear", "area")]
    assert unreached(backend, patterns) == []


def test_every_uint8_kernel_is_reached(backend):
    patterns = [
        r"'nearest'\)",
        "'nearest-exact'",
        *(f"'{mode}'{end}" for mode in ("bilinear", "bicubic") for end in (r"\)", ", antialias")),
    ]
    assert unreached(backend, patterns + ["'lanczos'"] * backend.about["lanczos"], dtype="uint8") == []


def test_every_eltwise_function_is_reached(backend):
    functions = [rf"torch\.{name}\(" for name in (*eltwise.FUNCTIONS.values(), "fmin", "fmax")]
    others = [
        "alpha=",
        r"0\.7 - t1",
        "F.prelu",
        r"quantized\.add\(",
        r"quantized\.mul\(",
        r"quantized\.add_relu",
    ]
    assert unreached(backend, functions + others, "eltwise") == []


@tables.QUICK
@given(entry=tables.neighbouring_axes(3))
def test_any_neighbouring_axes_are_resized(backend, entry):
    assert verdicts(backend, entry) == {"interpolate": "pass"}


@pytest.mark.parametrize(
    ("case", "verdict"), [("scale-keeps-length", "fail"), ("quotient-does-not-fit", "crash")]
)
def test_field_reports_show_as_known_violations(backend, case, verdict):
    [result] = by_route(backend, case).values()
    assert (result["verdict"], result["known"]) == (verdict, True)


def test_prior_box_is_marked_composed(backend):
    [result] = by_route(backend, "three-offsets").values()
    assert (result["verdict"], result["composed"]) == ("pass", True)


@pytest.mark.parametrize("entry", [LINEAR, SUM, tables.PRIORS], ids=lambda entry: entry["op"])
def test_a_new_key_is_declined(backend, entry):
    tables.assert_declines_new_keys(backend, entry)


def test_a_registered_device_passes_what_it_computes_itself(lazy):
    assert lazy.about["device"] == "lazy:0"
    assert verdicts(lazy, LINEAR) == {"interpolate": "pass"}
    assert verdicts(lazy, SUM) == {"eager": "pass"}


def test_a_silent_fall_back_is_no_pass(lazy):
    [result] = by_route(lazy, LINEAR | {"mode": "cubic"}).values()
    assert result["verdict"] == "unsupported"
    assert result["message"] == "aten::upsample_bicubic2d fell back from lazy:0 to the CPU"


@pytest.mark.parametrize(
    "run",
    ["y = (t0.cpu() + t1.cpu()).to(device)", "y = torch.from_numpy(x0 + x1)"],
    ids=["round-trip", "on-host"],
)
def test_a_vendors_own_fall_back_is_no_pass(lazy, run):
    call = Call("eager", run, feed="t0, t1 = tensor(x0), tensor(x1)", fetch="y = numpy(y)")
    outcome = lazy.execute(new_trial(**SUM), kept_on_device(call))
    assert outcome.status == "unsupported"
    assert "fell back" in outcome.message


def test_a_device_that_is_not_there_is_absent(backend):
    with (
        pytest.raises(Unavailable, match="has no device cuda:99") as raised,
        open_backend("torch,device=cuda:99"),
    ):
        pass
    assert raised.value.absent


@pytest.mark.parametrize("option", ["device=cuda 0", "device=", "import=my-chip", "import=os;exit()"])
def test_a_malformed_option_is_refused(option):
    with pytest.raises(UserError, match="is not"):
        Target.parse(f"torch,{option}").adapter()

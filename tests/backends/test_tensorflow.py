import pytest
from hypothesis import given

from conformance.backends.tensorflow import eltwise, resize
from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, SUM, ask, unreached
from tests.backends.examining import by_route, verdicts
from tests.needs import installed

NOT_AN_IMAGE_RESIZE = ("FusedResizeAndPadConv2D", "TensorListResize")


@pytest.fixture(scope="module")
def backend():
    with installed("tensorflow") as running:
        yield running


def test_every_method_and_flag_of_image_resize_is_reached(backend):
    methods = ask(backend, "[value for key, value in vars(tf.image.ResizeMethod).items() if key.isupper()]")
    parameters = ask(backend, "list(inspect.signature(tf.image.resize).parameters)")
    flags = set(parameters) - {"images", "size", "method", "name"}
    assert "bilinear" in methods
    assert "antialias" in flags
    patterns = [rf"image\.resize\(.*'{method}'\)" for method in methods]
    patterns += [rf"image\.resize\(.*{flag}=True" for flag in flags]
    # antialias has no effect on the other two.
    patterns += [rf"'{method}', antialias=True" for method in set(methods) - {"nearest", "area"}]
    assert unreached(backend, patterns) == []


def test_every_raw_resize_op_is_reached_with_each_of_its_flags(backend):
    flags_by_op = ask(
        backend,
        "{name: [key for key, one in inspect.signature(op).parameters.items() if one.default is False]"
        " for name, op in vars(tf.raw_ops).items() if 'Resize' in name and 'Grad' not in name}",
    )
    assert flags_by_op["ResizeArea"] == ["align_corners"]
    del flags_by_op["CropAndResize"]
    patterns = [rf"crop_and_resize\(.*'{method}', (?!0\.0)" for method in ("bilinear", "nearest")]
    for op in flags_by_op.keys() - NOT_AN_IMAGE_RESIZE:
        patterns += [
            rf"raw_ops\.{op}\((?!.*True)",
            *(rf"raw_ops\.{op}\(.*{flag}=True" for flag in flags_by_op[op]),
        ]
    patterns += [f"'{kernel}', antialias={flag}" for kernel in resize.KERNEL_TYPES for flag in (False, True)]
    assert unreached(backend, patterns) == []


def test_every_eltwise_function_is_reached(backend):
    functions = [rf"tf\.{name}\(" for names in eltwise.FUNCTIONS.values() for name in names]
    assert unreached(backend, [*functions, "add_n", "tf.function", "UniformQuantizedAdd"], "eltwise") == []


def test_a_call_that_no_case_makes_is_listed(backend):
    assert unreached(backend, ["'bilinear'", "'trilinear'"]) == ["'trilinear'"]


def test_each_call_for_one_convention_is_its_own_route(backend):
    assert verdicts(backend, LINEAR) == dict.fromkeys(
        ("image.resize", "ResizeBilinear", "ScaleAndTranslate"), "pass"
    )


@tables.QUICK
@given(entry=tables.neighbouring_axes(2))
def test_any_neighbouring_axes_are_resized(backend, entry):
    assert set(verdicts(backend, entry).values()) == {"pass"}


def test_only_what_has_no_native_op_is_marked_composed(backend):
    assert "composed" not in by_route(backend, SUM)["eager"]
    for case in (SUM | {"coeff": [2, -1]}, SUM | {"activation": "relu"}, "three-offsets"):
        assert {(result["verdict"], result["composed"]) for result in by_route(backend, case).values()} == {
            ("pass", True)
        }


@pytest.mark.parametrize("entry", [LINEAR, SUM, tables.PRIORS], ids=lambda entry: entry["op"])
def test_a_new_key_is_declined(backend, entry):
    tables.assert_declines_new_keys(backend, entry)

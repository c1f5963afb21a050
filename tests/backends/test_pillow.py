import pytest
from hypothesis import given
from PIL import Image

from tests.backends import call_tables as tables
from tests.backends.call_tables import LINEAR, unreached
from tests.backends.examining import by_route, verdicts
from tests.needs import installed

# No case can state Magic Kernel Sharp.
FILTERS_LEFT_OUT = {"MKS2013", "MKS2021"}
# Each holds the numbers of a mode that is reached, in another colour space or byte order.
MODES_LEFT_OUT = {"P", "PA", "HSV", "LAB", "YCbCr", "RGBX", "RGBa", "I;16B", "I;16L", "I;16N"}


@pytest.fixture(scope="module")
def backend():
    with installed("pillow") as running:
        yield running


def test_every_filter_and_mode_is_reached(backend):
    filters = Image.Resampling.__members__.keys() - FILTERS_LEFT_OUT
    patterns = [rf"'{mode}'\).*Resampling\.{name}" for name in filters for mode in ("L", "RGB", "F")]
    patterns += [rf"'{mode}'\)" for mode in set(Image.MODES) - MODES_LEFT_OUT]
    assert unreached(backend, [*patterns, r"box=\(0\.0, 0\.0", r"box=\((?!0\.0, 0\.0)", r"\.reduce\("]) == []


@tables.QUICK
@given(entry=tables.neighbouring_axes(2))
def test_any_neighbouring_axes_are_resized(backend, entry):
    for dtype in ("float32", "uint8"):
        assert verdicts(backend, entry | {"dtype": dtype}) == {"resize": "pass"}


@pytest.mark.parametrize("layout", ["NCHW", "NHWC"])
@pytest.mark.parametrize(("alpha", "mode"), [(None, "CMYK"), ("premultiplied", "RGBA")])
def test_a_fourth_channel_is_opacity_only_when_the_case_says_so(backend, alpha, mode, layout):
    entry = LINEAR | {"shape": [2, 4, 4, 5], "dtype": "uint8", "alpha": alpha, "layout": layout}
    result = by_route(backend, entry)["resize"]
    assert result["verdict"] == "pass"
    assert result["call"].endswith("mode L" if (alpha, layout) == (None, "NCHW") else f"mode {mode}")


def test_shrinking_without_antialias_is_declined(backend):
    assert by_route(backend, LINEAR | {"size": [2, 9]})[""]["message"] == "always antialiases"


def test_a_new_key_is_declined(backend):
    tables.assert_declines_new_keys(backend, LINEAR)

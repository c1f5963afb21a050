"""Interp and Upsample. Caffe itself has neither, so a layer is stated only where its forks agree."""

from collections.abc import Sequence
from contextlib import suppress

from conformance.api import Unsupported
from conformance.formats.caffe.layers import INTERP, INTERP_FIELDS, UNPOOLING_FIELDS, UPSAMPLE
from conformance.formats.caffe.prototxt import Message, known_fields
from conformance.formats.nodes import Entry

Shape = list[int]

_IDLE = {"shrink_factor": 1, "height": 0, "width": 0, "pad_beg": 0, "pad_end": 0}


def resize_entry(kind: str, layer: Message, bottoms: Sequence[Shape]) -> Entry:
    entry: Entry = {"op": "resize", "dtype": "float32", "inputs": [{"shape": list(bottoms[0])}]}
    if kind == "interp":
        size = interp_shape(layer, bottoms)[2:]
        if any(layer.part("interp_param").one(pad) for pad in ("pad_beg", "pad_end")):
            raise Unsupported("it crops its input first")
        return entry | INTERP | {"size": size}
    if len(bottoms) > 1:
        raise Unsupported("forks disagree on a second input; in SegNet it is a mask, and the layer unpools")
    return entry | UPSAMPLE | {"size": upsample_shape(layer, bottoms)[2:]}


def interp_shape(layer: Message, bottoms: Sequence[Shape]) -> Shape:
    given = known_fields(layer, "interp_param", INTERP_FIELDS)
    shrink, zoom = _count(given, "shrink_factor"), _count(given, "zoom_factor")
    size = [_count(given, "height"), _count(given, "width")]
    if len(bottoms[0]) != 4:
        raise Unsupported("its input does not have four axes")
    if sum([bool(shrink or zoom), any(size), len(bottoms) > 1]) != 1:
        raise Unsupported("forks disagree unless just one of factors, a size and a second input is given")
    if len(bottoms) > 1:
        size = bottoms[1][2:]
    elif not any(size):
        cropped = [n + given.one("pad_beg", 0) + given.one("pad_end", 0) for n in bottoms[0][2:]]
        # The factors apply to the gaps between pixels, so 33 zoomed by 8 is 257.
        size = [(n - 1) // (shrink or 1) * (zoom or 1) + 1 for n in cropped]
    return [*bottoms[0][:2], *size]


def only_zooms(layer: Message) -> bool:
    """Whether this Interp has the one form on whose output length the forks disagree."""
    with suppress(Unsupported, ValueError):
        given = known_fields(layer, "interp_param", INTERP_FIELDS)
        others = [given.one(name, idle) != idle for name, idle in _IDLE.items()]
        return _count(given, "zoom_factor") > 1 and not any(others)
    return False


def with_multiplied_size(layer: Message, shape: Shape) -> Message:
    """A layer that `only_zooms`, with the size that Intel's Model Optimizer gives it."""
    zoom = layer.part("interp_param").one("zoom_factor")
    size = Message({"height": [shape[-2] * zoom], "width": [shape[-1] * zoom]})
    return Message(layer.fields | {"interp_param": [size]})


def upsample_shape(layer: Message, bottoms: Sequence[Shape]) -> Shape:
    if len(bottoms[0]) != 4:
        raise Unsupported("its input does not have four axes")
    if len(bottoms) > 1:
        return _unpooled_shape(known_fields(layer, "upsample_param", UNPOOLING_FIELDS), bottoms[0])
    given = layer.part("upsample_param")
    if others := sorted(given.fields.keys() - {"scale"}):
        raise Unsupported(
            f"forks disagree on {others[0]}: some repeat pixels, some blend, and some add zeros"
        )
    if not (scale := _count(given, "scale")):
        raise Unsupported("forks disagree on the default scale")
    return [*bottoms[0][:2], *(n * scale for n in bottoms[0][2:])]


def _unpooled_shape(given: Message, shape: Shape) -> Shape:
    size = []
    for axis, n in zip("hw", shape[2:], strict=True):
        scale = _count(given, f"scale_{axis}") or _count(given, "scale")
        size.append(_count(given, f"upsample_{axis}") or n * scale - given.one(f"pad_out_{axis}", 0))
    return [*shape[:2], *size]


def _count(given: Message, name: str) -> int:
    """A field that is a positive whole number, or 0 if it is not given."""
    number = given.one(name, 0)
    if name in given.fields and (isinstance(number, bool | str | Message) or number < 1 or number % 1):
        raise Unsupported(f"{name} needs a positive whole number")
    return int(number)

"""The resize conventions that libraries follow, the commonest first. Diagnosis and `identify` search them."""

from collections.abc import Iterator
from itertools import product
from typing import Any, get_args

from conformance.reference.resize.spec import Coordinates, Mode, Rounding

Keys = dict[str, Any]

COORDINATES = [rule for rule in get_args(Coordinates) if rule != "tf_crop_and_resize"]
BORDERS = ("replicate", "exclude", "constant")
CHOICES: dict[str, list[Any]] = {
    "coordinates": COORDINATES,
    "rounding": list(get_args(Rounding)),
    "antialias": [False, True],
    "border": list(BORDERS),
    "mode": list(get_args(Mode)),
    "cubic_a": [-0.75, -0.5, -1.0],
    "lobes": [3, 4, 5, 2, 1],
}


def conventions(rules: list[str], borders: tuple[str, ...] = BORDERS) -> Iterator[Keys]:
    """Each way to sample, with every key that bears on it. The schema refuses some of them."""
    kernels: list[Keys] = [{"mode": "linear"}]
    kernels += [{"mode": "cubic", "cubic_a": a} for a in CHOICES["cubic_a"]]
    kernels += [{"mode": "lanczos", "lobes": lobes} for lobes in CHOICES["lobes"]]
    kernels += [{"mode": mode} for mode in ("gaussian", "mitchell", "box", "hamming")]
    for rule, rounding in product(rules, CHOICES["rounding"]):
        yield {"mode": "nearest", "coordinates": rule, "rounding": rounding}
    yield {"mode": "adaptive"}
    for rule in rules:
        yield {"mode": "area", "coordinates": rule}
    for kernel, rule, antialias, border in product(kernels, rules, (False, True), borders):
        yield kernel | {"coordinates": rule, "antialias": antialias, "border": border}


def _in_use(keys: Keys) -> bool:
    """Libraries offer other coordinate rules only for the three classic modes, without antialiasing."""
    if keys.get("cubic_a") == -1 or keys.get("lobes", 3) < 3:
        return False
    plain = keys["mode"] in ("nearest", "linear", "cubic") and not keys.get("antialias")
    return plain or keys.get("coordinates", "half_pixel") == "half_pixel"


COMMON = list(filter(_in_use, conventions(COORDINATES[:3], BORDERS[:2])))

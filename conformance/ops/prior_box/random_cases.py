"""Random prior-box cases."""

from conformance.core.op.dice import Dice, Entry
from conformance.core.tensors import FLOATS


def _numbers(dice: Dice, count: int, low: float, high: float) -> list[float]:
    return [dice.decimal(low, high) for _ in range(count)]


def _boxes(dice: Dice) -> Entry:
    count = dice.randint(1, 3)
    ratios = [dice.choice((1, 2, 3, 0.5, dice.decimal(0.2, 5))) for _ in range(dice.randint(0, 4))]
    kind = dice.mostly(["sizes"], ("explicit", "dense", "relative"), 0.6)
    if kind == "explicit":
        return {"width": _numbers(dice, count, 1, 200), "height": _numbers(dice, count, 1, 200)}
    if kind == "dense":
        sizes, densities = ([dice.randint(1, most) for _ in range(count)] for most in (128, 4))
        return {
            "fixed_size": sizes,
            "density": densities,
            dice.choice(("fixed_ratio", "aspect_ratio")): ratios,
        }
    if kind == "relative":
        return {"min_size": _numbers(dice, count, 0.05, 1), "aspect_ratio": ratios, "scale_all_sizes": False}
    smaller = _numbers(dice, count, 1, 200)
    larger = [size + dice.randint(1, 100) for size in smaller]
    return {"min_size": smaller, "aspect_ratio": ratios} | dice.sometimes(0.7, max_size=[larger])


def entry(dice: Dice) -> Entry:
    keys = _boxes(dice) | {
        "dtype": dice.mostly(["float32"], FLOATS),
        "feature": [dice.length(20), dice.length(40)],
        "image": [dice.randint(1, 1200), dice.randint(1, 1200)],
    }
    steps = _numbers(
        dice, dice.randint(1, 2), *((1, 64) if keys.get("scale_all_sizes", True) else (0.01, 0.6))
    )
    keys |= dice.sometimes(
        0.4, step=[steps], flip=[False], clip=[True], variance=([0.1, 0.1, 0.2, 0.2], [2.5])
    )
    keys |= dice.sometimes(0.2, order=["ratios_first"], normalized_bbox=[False])
    keys |= dice.sometimes(
        0.05, output_dtype=FLOATS, before=[[{"feature": [dice.length(9), dice.length(9)]}]]
    )
    if dice.chance(0.2):
        count = dice.randint(1, 4)
        return keys | {key: _numbers(dice, count, 0, 1) for key in ("offset_h", "offset_w")}
    return keys | dice.sometimes(0.3, offset=(0, 1, dice.decimal(-1, 2)))

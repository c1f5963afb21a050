"""Why prior boxes are wrong."""

import math
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from conformance.core.judging.trial import Trial
from conformance.core.op.clues import Clue, OpClues, behaves, keyed, matches, only, rekeyed
from conformance.core.op.observation import Observation
from conformance.core.tensors import Array
from conformance.ops.common import patterns, places
from conformance.ops.common.probes import longer
from conformance.ops.prior_box.case import PriorBoxCase


def _moderate_shape(trial: Trial) -> Trial:
    """Neither the feature map nor the image is square, and no step is whole."""
    height, width = cast(PriorBoxCase, trial.case).image
    return keyed(feature=[5, 7], image=[height // 35 * 35 + 37, width // 35 * 35 + 73])(trial)


def _other_numbers(trial: Trial) -> Trial:
    case = cast(PriorBoxCase, trial.case)
    ratios = case.aspect_ratio and [3, 1.5, 5]
    return keyed(aspect_ratio=ratios, max_size=[2.5 * size for size in case.max_size])(_moderate_shape(trial))


def _steps(case: PriorBoxCase) -> list[float]:
    return [image / cells for image, cells in zip(case.image, case.feature, strict=True)]


def _unset_zeros(case: PriorBoxCase) -> dict[str, Any]:
    return {key: [offset or 0.5 for offset in getattr(case, key)] for key in ("offset_h", "offset_w")}


def _whole_sizes(case: PriorBoxCase) -> dict[str, Any]:
    return {"min_size": [math.floor(size) for size in case.min_size]}


def _y_first(seen: Observation) -> bool:
    boxes = seen.raw.reshape(1, 2, -1, 4).copy()
    boxes[0, 0] = boxes[0, 0][:, [1, 0, 3, 2]]
    return seen.passes_as(seen.trial, boxes.reshape(1, 2, -1))


_CHOICES: dict[str, tuple[Any, ...]] = {
    "order": ("max_first", "ratios_first"),
    "flip": (True, False),
    "clip": (False, True),
    "normalized_bbox": (True, False),
    "step": (None,),
    "variance": ([0.1],),
    "scale_all_sizes": (True,),
}
_SLIPS = {
    "swaps the two steps": lambda case: {"step": case.step and case.step[::-1]},
    "swaps offset_h and offset_w": lambda case: {"offset_h": case.offset_w, "offset_w": case.offset_h},
    "swaps width and height": lambda case: {"width": case.height, "height": case.width},
    "swaps the image's height and width": lambda case: {"image": case.image[::-1]},
    "swaps the feature map's height and width": lambda case: {"feature": case.feature[::-1]},
    "takes a ratio for height over width": lambda case: {
        key: [1 / ratio for ratio in getattr(case, key)] for key in ("aspect_ratio", "fixed_ratio")
    },
    "rounds the automatic step down": lambda case: {"step": case.step or [s // 1 for s in _steps(case)]},
    "uses one automatic step for both axes": lambda case: {"step": case.step or _steps(case)[:1] * 2},
    "rounds sizes down": _whole_sizes,
    "takes an offset of 0 for unset": _unset_zeros,
}
_CONVENTIONS = [
    *(matches(**{key: value}) for key, values in _CHOICES.items() for value in values),
    *(
        behaves(f"matches offset: {offset}", keyed(offset_h=[offset], offset_w=[offset]), "other convention")
        for offset in (0.5, 0)
    ),
    *(behaves(cause, rekeyed(changes)) for cause, changes in _SLIPS.items()),
    Clue("transposed layout: corners are y first", _y_first),
]


def _conventions(_: Observation) -> list[Sequence[Clue]]:
    return [_CONVENTIONS]


def _boxes(seen: Observation) -> tuple[Array, Array, Array]:
    """By box and corner: the output, the exact values, and which are out."""
    got, exact, outside = (x[0, 0].reshape(-1, 4) for x in (seen.output, seen.exact, seen.outside))
    return got, exact, outside


def _near(seen: Observation, got: Array, exact: Array) -> bool:
    return bool(np.abs(got - exact).max(initial=0) <= seen.judgement.max_error / 16)


def _corners_only(seen: Observation) -> bool:
    return not seen.outside[0, 1].any()


def _reordered(seen: Observation) -> bool:
    got, exact, _ = _boxes(seen)
    # One number for each box, which no two different boxes are likely to share.
    mix = np.sqrt([2, 3, 5, 7]) / 8
    keys = np.sort(got @ mix), np.sort(exact @ mix)
    return _corners_only(seen) and bool(np.abs(keys[0] - keys[1]).max() <= seen.judgement.max_error / 200)


def _clipping(seen: Observation) -> bool:
    got, exact, _ = _boxes(seen)
    return (
        _corners_only(seen)
        and _near(seen, got.clip(0, 1), exact.clip(0, 1))
        and bool(np.isin(seen.wanted, (0, 1)).all() or np.isin(seen.got, (0, 1)).all())
    )


def _unclipped(seen: Observation, sign: int) -> bool | None:
    """Whether the sum (1) or the difference (-1) of opposite corners is right, where neither is clipped."""
    got, exact, outside = _boxes(seen)
    free = ~(np.isin(got, (0, 1)) | np.isin(exact, (0, 1)))
    free = free[:, :2] & free[:, 2:]
    if not _corners_only(seen):
        return False
    same = _near(seen, *((x[:, 2:] + sign * x[:, :2])[free] for x in (got, exact)))
    return same and (bool((outside[:, :2] & free).any()) or None)


def _far_corners(seen: Observation) -> bool:
    return _corners_only(seen) and not _boxes(seen)[2][:, :2].any() and _near(seen, seen.got - 1, seen.wanted)


def _axis_scaled(seen: Observation) -> bool | None:
    got, exact, outside = _boxes(seen)
    for axis in (0, 1):
        x, y = exact[:, axis::2].ravel(), got[:, axis::2].ravel()
        x, y = (values[~(np.isin(x, (0, 1)) | np.isin(y, (0, 1)))] for values in (x, y))
        if not outside[:, 1 - axis :: 2].any() and x.any() and _near(seen, x * (x @ y / (x @ x)), y):
            return patterns.evident(_corners_only(seen), np.unique(x).size)
    return False


def _lower_precision(seen: Observation) -> bool:
    return seen.judgement.max_error <= seen.magnitude * (2**-8 if seen.raw.itemsize == 2 else 2**-13)


CLUES = OpClues(
    conventions=_conventions,
    patterns=(
        patterns.INVENTS_NON_FINITE,
        patterns.CONSTANT,
        Clue("wrong variances only", lambda seen: not seen.outside[0, 0].any()),
        Clue("the right boxes in another order", _reordered, "other convention"),
        Clue("clips other corners", _clipping),
        Clue("does not take 1 off xmax and ymax in pixels", _far_corners, "other convention"),
        Clue(patterns.LOWER_PRECISION, _lower_precision, "imprecise"),
        Clue("one axis is off by a constant factor", _axis_scaled),
        Clue("wrong box sizes, right centres", lambda seen: _unclipped(seen, 1)),
        Clue("wrong box centres, right sizes", lambda seen: _unclipped(seen, -1)),
        places.VECTOR_TAIL,
        only("only with clip: true", keyed(clip=False)),
    ),
    moderate_shape=_moderate_shape,
    longer_axis=rekeyed(lambda case: {"feature": [case.feature[0], longer(case.feature[1])]}),
    other_numbers=_other_numbers,
    wrong_shape="wrong length: another number of boxes",
)

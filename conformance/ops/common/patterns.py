"""Patterns in the wrong values themselves, for any op."""

import numpy as np

from conformance.core.judging.bias import BIAS_LIMIT
from conformance.core.judging.trial import Trial
from conformance.core.op.clues import Clue, keyed, only
from conformance.core.op.observation import Observation, largest
from conformance.ops.common.places import confined

LOWER_PRECISION = "lower precision"
SMALL = 2.0**-6
"""Errors up to this share of the signal are imprecision: four roundings of bfloat16."""
_NEARLY_ALL = 0.98
ENOUGH = 8
"""Fewer elements than this fit too many patterns to count as evidence."""


def evident(holds: object, count: int) -> bool | None:
    """A clue's verdict on a pattern that was looked for among `count` different values."""
    if not holds:
        return False
    return True if count >= ENOUGH else None


def _constant(seen: Observation) -> bool | None:
    first = seen.output.flat[0]
    same = (seen.output == first) | (np.isnan(seen.output) & np.isnan(first))
    return evident(same.all(), np.unique(seen.exact.flat[:4096]).size if same.all() else 0)


def _invents_non_finite(seen: Observation) -> bool:
    stray = ~np.isfinite(seen.got) & np.isfinite(seen.wanted)
    return bool(stray.all()) and all(np.isfinite(x).all() for x in seen.trial.inputs)


def _non_finite(seen: Observation) -> bool:
    return not (np.isfinite(seen.got) & np.isfinite(seen.wanted)).any()


def mean_error_cause(seen: Observation) -> str:
    """Names the cause of a bias, in an output whose elements are all in range."""
    bias = seen.judgement.bias
    assert bias is not None
    if seen.integral and bias.mean < 0:
        return TRUNCATION.cause
    # A float that is cut off lies below its exact value, by less than a step.
    errors = (seen.output - seen.exact).take(bias.sample) / bias.steps
    if np.mean((errors > -1) & (errors < 2**-6)) > _NEARLY_ALL:
        return TRUNCATION.cause
    larger, smaller = ("large", "small") if bias.in_magnitude else ("high", "low")
    return f"biased: the outputs are slightly too {larger if bias.mean > 0 else smaller} on average"


def _truncates(seen: Observation) -> bool | None:
    if seen.judgement.bias:
        return mean_error_cause(seen) == TRUNCATION.cause
    if not seen.integral:
        return False
    inexact = seen.judged & (seen.exact % 1 != 0)
    errors, signs = (seen.output - seen.exact)[inexact], np.sign(seen.exact[inexact])
    if not errors.size or seen.judgement.max_error > 2 or np.abs(errors).max() > 2:
        return None if seen.judgement.max_error <= 1 and not errors.size else False
    # Correct rounding errs by 0.29 at random, so 64 errors average within 0.04 of zero.
    low = min(errors.mean(), (errors * signs).mean(), (errors * np.sign(signs.sum())).mean()) < -BIAS_LIMIT
    downward = (seen.got < seen.wanted).all() or (np.abs(seen.got) < np.abs(seen.wanted)).all()
    if not downward:
        return False
    return low if errors.size >= 64 else None


def _does_not_saturate(seen: Observation) -> bool | None:
    if not seen.integral or not np.isin(seen.wanted, seen.limits).all() or seen.judgement.max_error < 8:
        return False
    return confined(seen, float(np.isin(seen.exact, seen.limits).mean()))


def _saturates_early(seen: Observation) -> bool | None:
    if not seen.integral or np.ptp(seen.got):
        return False
    low, high = seen.limits
    short = (seen.got[0] == low + 1 and (seen.wanted < low + 1).all()) or (
        seen.got[0] == high - 1 and (seen.wanted > high - 1).all()
    )
    return bool(short)


def _usable(seen: Observation) -> tuple[np.ndarray, np.ndarray]:
    """Some exact values and outputs, where both are finite and neither is saturated."""
    stride = seen.output.size // 4096 + 1
    exact, output = seen.exact.flat[::stride], seen.output.flat[::stride]
    low, high = seen.limits if seen.integral else (-1e100, 1e100)
    kept = seen.judged.flat[::stride] & (low < exact) & (exact < high) & (low < output) & (output < high)
    return exact[kept], output[kept]


def _fits(seen: Observation, fitted: np.ndarray, exact: np.ndarray, output: np.ndarray) -> bool | None:
    residuals, errors = np.abs(output - fitted), np.abs(output - exact)
    allowed = min(1.1, errors.max() / 2.5) if seen.integral else errors.max() / 16
    # The median too, lest one huge element decide.
    holds = residuals.max() < allowed and np.median(residuals) < np.median(errors) / 2
    return evident(holds, np.unique(exact).size)


def _shifted(seen: Observation) -> bool | None:
    exact, output = _usable(seen)
    return _fits(seen, exact + (output - exact).mean(), exact, output) if exact.size else None


def _scaled(seen: Observation) -> bool | None:
    exact, output = _usable(seen)
    if not exact.any():
        return None
    return _fits(seen, exact * (exact @ output / (exact @ exact)), exact, output)


def _misplaced(seen: Observation) -> bool | None:
    got, wanted = np.sort(seen.got), np.sort(seen.wanted)
    allowed = min(seen.judgement.max_error, seen.magnitude) * 2**-12
    if seen.integral and seen.judgement.max_error > 16:
        allowed += 1
    near = np.abs(got - wanted).max() <= allowed and (seen.got != seen.wanted).all()
    return evident(near, np.unique(wanted[:: wanted.size // 4096 + 1]).size)


def _without_views(trial: Trial) -> Trial:
    if not trial.views:
        return trial
    return Trial(trial.case.changed(inputs=[tensor.to_dict() for tensor in trial.case.inputs]), trial.inputs)


def is_small(seen: Observation) -> bool:
    """Whether every error is small beside the largest value in or out."""
    scale = max([seen.magnitude, *(largest(x) for x in seen.trial.inputs if not seen.case.quantized)])
    if seen.integral and seen.raw.itemsize == 1:
        # Five-bit weights, the coarsest in use, move a byte by up to 8 steps.
        scale = 8 / SMALL
    return seen.judgement.max_error <= SMALL * scale


CONSTANT = Clue("every output is the same value", _constant)
INVENTS_NON_FINITE = Clue("NaN or infinity from finite inputs", _invents_non_finite)
NON_FINITE = Clue("mishandles NaN or infinity", _non_finite)
TRUNCATION = Clue("truncation", _truncates, "imprecise")
DOES_NOT_SATURATE = Clue("does not saturate", _does_not_saturate)
SATURATES_EARLY = Clue("saturates one step short of the type's limit", _saturates_early)
SHIFTED = Clue("off by a constant", _shifted)
SCALED = Clue("off by a constant factor", _scaled)
MISPLACED = Clue("right values in the wrong places", _misplaced)
ONLY_NHWC = only("only with layout: NHWC", keyed(layout="NCHW"))
ONLY_VIEWS = only("only when an input is a view", _without_views)

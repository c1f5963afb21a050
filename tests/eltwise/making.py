"""Eltwise trials on given arrays."""

import numpy as np

from conformance.core.judging.trial import Trial
from tests.cases import new_case, new_trial


def trial_of(operation, arrays, quants=None, **keys):
    inputs = [{"shape": list(array.shape), "dtype": array.dtype.name} for array in arrays]
    for tensor, quant in zip(inputs, quants or (), strict=False):
        tensor["quant"] = quant
    case = new_case(
        "eltwise", **{"operation": operation, "dtype": arrays[0].dtype.name, "inputs": inputs, **keys}
    )
    return Trial(case, arrays)


def filled_trial(operation, count=2, **keys):
    return new_trial("eltwise", **{"operation": operation, "shape": [4096], "inputs": [{}] * count, **keys})


def passes(trial, output, **options):
    """Whether the output passes with something judged."""
    judgement = trial.judge(np.asarray(output), **options)
    return judgement.violation is None and judgement.judged > 0

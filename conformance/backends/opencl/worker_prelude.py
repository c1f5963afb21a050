"""Imports our kernels, and fetches their output."""

from typing import TYPE_CHECKING

from conformance import kernels

if TYPE_CHECKING:
    import numpy as np


def download(plan: kernels.Plan) -> np.ndarray:
    output = plan.download()
    if plan.output.element.name == "bfloat16":
        import ml_dtypes

        output = output.view(ml_dtypes.bfloat16)
    return output

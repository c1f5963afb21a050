"""Wrong ways to store a half type."""

import numpy as np


def truncated(values, dtype):
    """Rounded toward zero."""
    nearest = values.astype(dtype)
    too_far = np.abs(nearest.astype(np.float64)) > np.abs(values)
    return (nearest.view(np.uint16) - too_far.astype(np.uint16)).view(dtype)

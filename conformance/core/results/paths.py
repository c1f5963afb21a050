"""What results say of a conversion path."""

import math

from conformance.core.results.records import Difference


def size_of(difference: Difference) -> float:
    return float(difference.get("largest", math.inf))

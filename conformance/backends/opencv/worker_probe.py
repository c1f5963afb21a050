"""Finds which types the installed Python binding passes, and whether its arithmetic broadcasts."""

import cv2
import numpy as np

INTEGERS = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64")


def passes(dtype: str) -> bool:
    """The binding refuses some types, and silently narrows others to int32."""
    try:
        return bool(cv2.copyTo(np.ones((2, 2), dtype), None).dtype == dtype)
    except cv2.error:
        return False


def broadcasts() -> bool:
    try:
        return bool(cv2.add(np.ones((1, 1, 2, 1)), np.ones((1, 1, 1, 2))).size == 4)
    except cv2.error:
        return False


about = {
    "version": cv2.__version__,
    "device": "CPU",
    "types": [dtype for dtype in (*INTEGERS, "float16", "float32", "float64", "bool") if passes(dtype)],
    "broadcasts": broadcasts(),
}

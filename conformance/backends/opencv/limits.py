"""What the installed OpenCV's Python binding can hold."""

from collections.abc import Mapping
from typing import Any

from conformance.api import Unsupported

PROBE = """
def succeeds(attempt):
    try:
        return bool(attempt())
    except cv2.error:
        return False

names = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64 bool".split()
about = {
    "version": cv2.__version__,
    "device": "CPU",
    # The binding refuses some types, and silently narrows others to int32.
    "types": [t for t in names if succeeds(lambda: cv2.copyTo(np.ones((2, 2), t), None).dtype == t)],
    "broadcasts": succeeds(lambda: cv2.add(np.ones((1, 1, 2, 1)), np.ones((1, 1, 1, 2))).size == 4),
}
"""


def release(about: Mapping[str, Any]) -> tuple[int, int]:
    major, minor, *_ = about["version"].split(".")
    return int(major), int(minor)


def most_channels(about: Mapping[str, Any]) -> int:
    """CV_CN_MAX."""
    return 512 if release(about) < (5, 0) else 128


def require_type(dtype: str, about: Mapping[str, Any]) -> None:
    if dtype not in about["types"]:
        raise Unsupported(f"the Python binding passes no {dtype} array")

"""What the installed OpenCV's Python binding can hold."""

from collections.abc import Mapping
from typing import Any

from conformance.api import Unsupported
from conformance.backends.adapter import worker_source

PROBE = worker_source(__package__, "worker_probe.py")


def release(about: Mapping[str, Any]) -> tuple[int, int]:
    major, minor, *_ = about["version"].split(".")
    return int(major), int(minor)


def most_channels(about: Mapping[str, Any]) -> int:
    """The most channels that an image may have, which OpenCV calls CV_CN_MAX."""
    return 512 if release(about) < (5, 0) else 128


def require_type(dtype: str, about: Mapping[str, Any]) -> None:
    if dtype not in about["types"]:
        raise Unsupported(f"the Python binding passes no {dtype} array")

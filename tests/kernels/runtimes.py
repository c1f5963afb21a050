"""OpenCL runtimes that a developer may lack, but CI must have."""

import ctypes.util
import os

import pytest


def require(found, name):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
    return found


def with_pocl(**more):
    """An environment in which PoCL is the machine's one driver."""
    return os.environ | {"OCL_ICD_VENDORS": require(ctypes.util.find_library("pocl"), "PoCL")} | more

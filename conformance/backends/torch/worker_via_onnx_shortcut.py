"""Keeps the exporter's table of translations, which it would parse anew, for 0.35 s, in every export."""

import functools

# This name is private. A reproducer does without it.
from torch.onnx._internal.exporter._registration import ONNXRegistry

if not hasattr(ONNXRegistry.from_torchlib, "cache_info"):
    ONNXRegistry.from_torchlib = staticmethod(functools.cache(ONNXRegistry.from_torchlib))

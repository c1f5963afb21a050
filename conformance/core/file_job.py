"""What a worker is told about a model file that it is to run. Workers import this, so it needs only NumPy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conformance.core.tensors import Array

Inference = Callable[[], dict[str, Any]]
"""Runs a loaded model once, and returns its tensors by name."""


@dataclass
class FileJob:
    path: str
    feeds: dict[str, Array]
    """For a .tflite file, in the order of its inputs."""
    wanted: list[str]
    """The tensors to return; if empty, the model's outputs. An ONNX or .tflite file has just these."""
    replaced: dict[str, Array]
    """Values that the readers of inner tensors get. An ONNX or .tflite file has them among its `feeds`."""
    as_written: bool
    """Turns off what the runtime does for speed by default: fusions, delegates and lower precision."""
    options: dict[str, Any]
    """The backend's options."""

    @property
    def suffix(self) -> str:
        return Path(self.path).suffix.lower()

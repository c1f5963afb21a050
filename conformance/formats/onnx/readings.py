"""Where ONNX Resize can be read in two ways. docs/ops/resize.md has the evidence."""

from conformance.core.judging.readings import OpenKeys

OPEN_KEYS: OpenKeys = {
    "same_length": "unscaled",
    "coordinates_from": "unrounded_length",
    "intermediate": "clamped",
}

"""Reads a user's file with OpenCV's own importers. A Caffe model has its .caffemodel beside it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2

from conformance.core.file_job import FileJob, Inference

if TYPE_CHECKING:
    import numpy as np

    from conformance.api import Unsupported
    from conformance.backends.opencv_dnn.worker_cpu import placed

IMPORTERS = {".onnx": "readNetFromONNX", ".tflite": "readNetFromTFLite", ".prototxt": "readNetFromCaffe"}
suffixes = [suffix for suffix, importer in IMPORTERS.items() if hasattr(cv2.dnn, importer)]


def read_net(job: FileJob) -> cv2.dnn.Net:
    """If OpenCV 5 cannot import a model, it returns an empty net and tells only the error handler why."""
    weights = [str(Path(job.path).with_suffix(".caffemodel"))] if job.suffix == ".prototxt" else []
    reasons: list[str] = []
    cv2.redirectError(lambda status, function, message, file, line: reasons.append(message))
    try:
        net = getattr(cv2.dnn, IMPORTERS[job.suffix])(job.path, *weights)
    finally:
        cv2.redirectError(None)
    if net.empty():
        raise RuntimeError(reasons[0] if reasons else "the importer returns an empty net")
    return placed(net)


def load_file(job: FileJob) -> Inference:
    if job.replaced:
        raise Unsupported("OpenCV cannot start a Caffe net from its inner blobs")
    net = read_net(job)
    # In OpenCV 5, these calls empty the net.
    if job.as_written and cv2.__version__.startswith("4."):
        net.enableFusion(False)
        net.enableWinograd(False)
    names = job.wanted or list(net.getUnconnectedOutLayersNames())
    # The TFLite importer takes and gives tensors of four axes with the channels first.
    moves_channels = job.suffix == ".tflite"

    def infer() -> dict[str, Any]:
        for name, array in job.feeds.items():
            blob = np.moveaxis(array, 3, 1).copy() if moves_channels and array.ndim == 4 else array
            net.setInput(cv2.Mat(blob, wrap_channels=False), name)
        blobs = [np.asarray(blob) for blob in net.forward(names)]
        moved = [np.moveaxis(blob, 1, 3) if moves_channels and blob.ndim == 4 else blob for blob in blobs]
        return dict(zip(names, moved, strict=True))

    return infer

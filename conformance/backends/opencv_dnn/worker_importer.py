"""Loads an ONNX model, or declines it with the importer's reason.

OpenCV 4 raises on a model that it cannot import. OpenCV 5 returns an empty net, and tells only the error
handler why.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import cv2
    import numpy as np

    from conformance.api import Unsupported
    from conformance.backends.opencv_dnn.worker_cpu import placed


def load(model: bytes) -> cv2.dnn.Net:
    reasons: list[str] = []
    cv2.redirectError(lambda status, function, message, file, line: reasons.append(message))
    try:
        net = cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
    except cv2.error:
        net = None
    cv2.redirectError(None)
    if net is None or net.empty():
        raise Unsupported(": ".join(["the importer refuses the model", *reasons[:1]]))
    return placed(net)

"""Runs an ONNX file on OpenCV DNN, through its own importer."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import cv2
    import numpy as np

    from conformance.backends.opencv_dnn.worker_importer import load


def load_model(file: bytes) -> Any:
    net = load(file)

    def run_model(arrays: list[np.ndarray]) -> Any:
        for position, array in enumerate(arrays):
            # The binding would read the last of three axes as channels.
            net.setInput(cv2.Mat(array.copy(), wrap_channels=False), f"x{position}")
        return net.forward()

    return run_model

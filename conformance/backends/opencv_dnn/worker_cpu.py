"""Puts a net on the CPU."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import cv2

device_name = "CPU"


def placed(net: cv2.dnn.Net) -> cv2.dnn.Net:
    net.setPreferableBackend(cv2.dnn.DNN_BACKEND_OPENCV)
    net.setPreferableTarget(cv2.dnn.DNN_TARGET_CPU)
    return net

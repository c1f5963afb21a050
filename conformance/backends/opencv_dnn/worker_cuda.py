"""Puts a net on CUDA, and proves that CUDA did the work."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import cv2

    from conformance.api import Unsupported

if cv2.dnn.DNN_TARGET_CUDA not in cv2.dnn.getAvailableTargets(cv2.dnn.DNN_BACKEND_CUDA):
    raise Unsupported("this OpenCV has no CUDA target, or no device for it; the wheels are built without")
device_name = f"CUDA device {cv2.cuda.getDevice()}"


def placed(net: cv2.dnn.Net) -> cv2.dnn.Net:
    net.setPreferableBackend(cv2.dnn.DNN_BACKEND_CUDA)
    net.setPreferableTarget(cv2.dnn.DNN_TARGET_CUDA)
    return net


def require_target(net: cv2.dnn.Net) -> None:
    layers = net.dump()
    if "CUDA/CUDA" not in layers or "OCV/CPU" in layers:
        raise Unsupported("OpenCV fell back to the CPU")

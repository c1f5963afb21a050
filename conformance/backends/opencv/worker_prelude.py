"""Imports OpenCV, which reads these variables as it loads."""

import os

os.environ["OPENCV_LOG_LEVEL"] = "SILENT"
if os.environ.get("OMP_WAIT_POLICY") == "PASSIVE":
    os.environ["OPENCV_THREAD_POOL_ACTIVE_WAIT_WORKER"] = "0"
import cv2

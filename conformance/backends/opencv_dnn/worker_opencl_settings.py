"""Lets OpenCV use any OpenCL device. This runs before OpenCV is imported."""

import os

os.environ["OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES"] = "1"
os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":ALL:")

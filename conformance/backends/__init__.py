"""The built-in backends. Module `opencv_dnn` is the backend `opencv-dnn`; it names its class `ADAPTER`."""

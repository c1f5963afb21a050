"""The nodes of an ONNX model, as cases."""

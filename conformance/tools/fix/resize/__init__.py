"""Other ways to write an ONNX Resize."""

"""`conformance scan --fix`: rewrites an ONNX model until it is right on a runtime. See docs/fix.md."""

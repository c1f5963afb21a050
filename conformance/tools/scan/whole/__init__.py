"""Whether a whole model file is right on a runtime. docs/scan.md explains the method."""

"""Our OpenCL C kernels and their host code."""

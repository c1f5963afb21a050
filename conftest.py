import os

# Tests run one per core, where BLAS threads only spin against each other. Set before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

pytest_plugins = ["conformance.plugin"]

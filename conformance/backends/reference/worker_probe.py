"""The reference has the suite's version, and computes with NumPy."""

from importlib.metadata import version

import numpy as np

about = {"version": version("vision-op-conformance"), "device": f"NumPy {np.__version__}"}

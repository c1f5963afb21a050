"""Starts a worker under any interpreter: `python boot.py`.

Only this package is made importable. The folder around it may hold another environment's packages.
"""

import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    spec = importlib.util.spec_from_file_location("conformance", here.parents[1] / "__init__.py")
    assert spec is not None
    assert spec.loader is not None
    sys.modules["conformance"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["conformance"])

    from conformance.run.workers.serve import main

    main()

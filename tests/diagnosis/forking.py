"""Runs a folder's scripts, each in a fork of one process that has run `prelude`: imports take seconds."""

import json
import os
import runpy
import signal
import sys
import traceback
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
sys.modules["conformance"] = None  # A script that needs the suite fails to import it.
exec((folder / "prelude").read_text(), {"np": np, "Unsupported": RuntimeError})
statuses = {}
for path in sorted(folder.glob("*.py")):
    if not (child := os.fork()):
        log = os.open(path.with_suffix(".log"), os.O_WRONLY | os.O_CREAT)
        os.dup2(log, 1), os.dup2(log, 2), signal.alarm(60)
        status = 0
        try:
            runpy.run_path(str(path), run_name="__main__")
        except SystemExit as ending:
            print(ending.code)
            status = int(bool(ending.code))
        except Exception:
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        os._exit(status)
    statuses[path.stem] = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
(folder / "statuses.json").write_text(json.dumps(statuses))
os._exit(0)

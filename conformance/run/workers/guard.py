"""Kills the workers of a run that dies without cleaning up, as after `kill -9`.

Run as a script, it reads process groups, a line each and negated once they are gone.
Its input ends when its parent does.
"""

import contextlib
import os
import signal
import subprocess
import sys
from functools import cache


def kill_group(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


@cache
def _guard() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )


def watch(group: int, alive: bool) -> None:
    """Tells the guard that a process group has started, or is gone."""
    orders = _guard().stdin
    assert orders is not None
    orders.write(f"{group if alive else -group}\n".encode())


if __name__ == "__main__":
    groups: set[int] = set()
    for line in sys.stdin:
        order = int(line)
        if order > 0:
            groups.add(order)
        else:
            groups.discard(-order)
    for orphan in groups:
        kill_group(orphan)

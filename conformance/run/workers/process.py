"""The host's end of one worker process: messages with a deadline, its log, and how it died."""

import contextlib
import fcntl
import io
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import psutil

from conformance.core.tensors import Array
from conformance.run.workers import guard, wire
from conformance.run.workers.wire import Message

# Far more is read than shown, so that a secret is scrubbed whole before the text is cut.
READ_LENGTH = 2**16
_SHOWN_LOG = 2000
_SHOWN_LINE = 80
_PIPE_BYTES = 2**20
_MOST_CHUNKS = os.sysconf("SC_IOV_MAX")
_WATCH_SECONDS = 0.05


class WorkerLost(Exception):
    """The process is gone or was killed; the next case needs a new one."""

    def __init__(self, verdict: Literal["crash", "timeout", "error"], message: str, log: str = "") -> None:
        super().__init__(message)
        self.verdict, self.log = verdict, log


class _Replies(io.RawIOBase):
    """The worker's output, as a stream whose reads keep to the worker's deadline."""

    def __init__(self, worker: "Worker", descriptor: int) -> None:
        self.worker, self.descriptor = worker, descriptor

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.worker.wait_for(self.descriptor, select.POLLIN)
        return os.readv(self.descriptor, [buffer])


class Worker:
    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        memory_limit: int,
        scrub: Callable[[str], str] = str,
    ) -> None:
        """`scrub` takes secrets out of what the worker writes. Raises `OSError` if it cannot be started."""
        self._scrub = scrub
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **environment},
            bufsize=0,
            # Its own group: Ctrl-C reaches only us, and a kill reaches whatever it has started.
            start_new_session=True,
        )
        guard.watch(self.process.pid, alive=True)
        self._pipes = [
            pipe for pipe in (self.process.stdin, self.process.stdout, self.process.stderr) if pipe
        ]
        self._requests, replies, self._errors = (pipe.fileno() for pipe in self._pipes)
        for descriptor in (self._requests, replies, self._errors):
            os.set_blocking(descriptor, False)
            # Larger pipes move frames faster, where the system has and grants them.
            with contextlib.suppress(AttributeError, OSError):
                fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._replies = io.BufferedReader(_Replies(self, replies), 2**16)
        self._memory_limit = memory_limit
        self._log, self._log_open = b"", True
        self._allowed = self._deadline = self._next_watch = 0.0

    def allow(self, seconds: float) -> None:
        """Sets the deadline of the sends and receives that follow."""
        now = time.monotonic()
        self._allowed, self._deadline, self._next_watch = seconds, now + seconds, now + _WATCH_SECONDS

    def send(self, message: Message, tensors: Sequence[Array] = ()) -> None:
        self._log = b""
        chunks = [chunk for chunk in wire.encode(message, tensors) if len(chunk)]
        while chunks:
            try:
                written = os.writev(self._requests, chunks[:_MOST_CHUNKS])
            except BlockingIOError:
                self.wait_for(self._requests, select.POLLOUT)
                continue
            except BrokenPipeError:
                raise self._died() from None
            while chunks and written >= len(chunks[0]):
                written -= len(chunks.pop(0))
            if written:
                chunks[0] = chunks[0][written:]

    def receive(self) -> tuple[Message, list[Array]]:
        try:
            message = wire.read_message(self._replies)
            return message, wire.read_tensors(self._replies, message)
        except EOFError:
            raise self._died() from None
        except wire.ProtocolError as error:
            problem = f"broke the protocol: {error}"
            if error.found is not None:
                line = self._scrub(error.found[:READ_LENGTH].decode(errors="replace"))
                problem += f", found {line[:_SHOWN_LINE].encode()!r}"
            raise self.abandon("error", problem) from None

    def wait_for(self, descriptor: int, event: int) -> None:
        """Waits until the descriptor is ready, keeping the log drained and the process watched."""
        poller = select.poll()
        poller.register(descriptor, event)
        if self._log_open:
            poller.register(self._errors, select.POLLIN)
        while True:
            ready = dict(poller.poll(1000 * _WATCH_SECONDS))
            if self._errors in ready and not self._drain_log():
                poller.unregister(self._errors)
            if time.monotonic() > self._deadline:
                raise self.abandon("timeout", f"no answer within {self._allowed:g} s")
            if descriptor in ready:
                return
            if time.monotonic() > self._next_watch:
                self._watch(poller, descriptor)

    def _watch(self, poller: select.poll, descriptor: int) -> None:
        """Raises `WorkerLost` if the worker has died or is past its memory limit."""
        self._next_watch = time.monotonic() + _WATCH_SECONDS
        # A child of the worker can hold the pipes open after the worker has died.
        if self.process.poll() is not None and descriptor not in dict(poller.poll(0)):
            raise self._died()
        with contextlib.suppress(psutil.Error):
            if psutil.Process(self.process.pid).memory_info().rss > self._memory_limit:
                raise self.abandon(
                    "crash", f"killed for using more than {self._memory_limit / 2**30:.3g} GiB"
                )

    def _drain_log(self) -> bool:
        """Reads what the worker has logged, and returns whether its log is still open."""
        with contextlib.suppress(BlockingIOError):
            text = os.read(self._errors, _PIPE_BYTES)
            self._log, self._log_open = (self._log + text)[-READ_LENGTH:], bool(text)
        return self._log_open

    def _died(self) -> WorkerLost:
        try:
            status = self.process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            return self.abandon("crash", "closed its pipe without answering")
        if status >= 0:
            return self.abandon("crash", f"exited with status {status} without answering")
        name = signal.Signals(-status).name if -status in list(signal.Signals) else f"signal {-status}"
        return self.abandon("crash", f"killed by {name} ({signal.strsignal(-status)})")

    def abandon(self, verdict: Literal["crash", "timeout", "error"], message: str) -> WorkerLost:
        """Kills the worker, and returns the exception to raise."""
        self._drain_log()
        self.close(grace=0)
        log = self._scrub(self._log.decode(errors="replace"))
        return WorkerLost(verdict, message, log[-_SHOWN_LOG:].strip())

    def freeze(self, frozen: bool) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGSTOP if frozen else signal.SIGCONT)

    def hang_up(self) -> None:
        """Ends the worker's input, which asks it to exit."""
        self._pipes[0].close()

    def close(self, grace: float = 1) -> None:
        if self._pipes[1].closed:
            return
        self.hang_up()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=grace)
        guard.kill_group(self.process.pid)
        self.process.wait()
        guard.watch(self.process.pid, alive=False)
        for pipe in self._pipes:
            pipe.close()

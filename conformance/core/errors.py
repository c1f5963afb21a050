"""Errors that the user can fix. They print as a message, never as a traceback, and exit with status 2."""

from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """One or more problems with what the user gave us, a line each."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


@contextmanager
def forgiving(errors: list[str], part: str) -> Iterator[None]:
    """The verdict is settled, so an exception in the block costs only that part of its explanation."""
    try:
        yield
    except Exception as error:
        errors.append(f"{part} failed with {type(error).__name__}: {error}")

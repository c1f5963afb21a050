"""Errors that the user can fix. They print as a message, never as a traceback, and exit with status 2."""


class UserError(Exception):
    """One or more problems with what the user gave us, a line each."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems

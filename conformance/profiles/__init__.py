"""The specifications that `--profile` can hold a backend to."""

from collections.abc import Callable
from functools import cache

from conformance.core.schema.spelling import suggestion
from conformance.profiles.profile import Profile

_MAKERS: dict[str, Callable[[], Profile]] = {}
"""By name. Each imports what it needs when it is called."""


@cache
def profile_named(name: str) -> Profile:
    """Raises `ValueError` for an unknown name."""
    if name not in _MAKERS:
        raise ValueError(f"unknown profile {name}; {suggestion(name, _MAKERS)}")
    return _MAKERS[name]()

"""The specifications that `--profile` can hold a backend to."""

from conformance.core.schema.spelling import suggestion
from conformance.profiles import tflite_int8
from conformance.profiles.profile import Profile

PROFILES = {profile.name: profile for profile in (tflite_int8.PROFILE,)}


def profile_named(name: str) -> Profile:
    """Raises `ValueError` for an unknown name."""
    if name not in PROFILES:
        raise ValueError(f"unknown profile {name}; {suggestion(name, PROFILES)}")
    return PROFILES[name]

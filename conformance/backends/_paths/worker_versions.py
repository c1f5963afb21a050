"""Names installed packages with their versions, without importing them."""

from importlib.metadata import version
from importlib.util import find_spec


def versions_of(packages: tuple[str, ...]) -> str:
    for package in packages:
        if not find_spec(package):
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return ", ".join(f"{package} {version(package)}" for package in packages)

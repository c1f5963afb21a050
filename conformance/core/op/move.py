"""A step toward a simpler case: the keys to change."""

from typing import Any

Move = dict[str, Any]

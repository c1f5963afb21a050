"""Case ids as file names."""

import hashlib
import re


def file_name(text: str) -> str:
    """Readable, distinct for distinct texts even where letter case is ignored, and never a path."""
    readable = re.sub(r"[^A-Za-z0-9_-]+", "_", text).strip("_-")[:80]
    return f"{readable or 'case'}-{hashlib.sha256(text.encode()).hexdigest()[:10]}"

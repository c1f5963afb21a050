"""Model formats, a package each."""

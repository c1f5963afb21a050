"""Helpers that state a case in any model format or framework. The adapters use them too."""

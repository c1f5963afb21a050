"""The support profiles of the built-in backends."""

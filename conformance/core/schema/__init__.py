"""Case files: reading, validating and expanding them, and the inputs that they describe."""

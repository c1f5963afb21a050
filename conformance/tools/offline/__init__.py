"""Validation without a live connection: export the cases as files, and judge the outputs brought back."""

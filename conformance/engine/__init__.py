"""Running a case on a backend and judging what comes back."""

"""What each op means, in NumPy: exact values and accepted ranges. Everything here is channels-first."""

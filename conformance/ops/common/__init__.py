"""Clues, ways to shrink and ways to plant a fault that serve every op."""

"""The published matrix: runs from several machines and versions, side by side."""

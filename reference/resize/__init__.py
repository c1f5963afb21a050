"""Resize: exact values and accepted ranges, as docs/ops/resize.md defines them."""

"""Eltwise, as docs/ops/eltwise.md defines it."""

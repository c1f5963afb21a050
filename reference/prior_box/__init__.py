"""Prior-box, as docs/ops/prior-box.md defines it."""

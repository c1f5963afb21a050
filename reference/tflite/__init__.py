"""The int8 arithmetic of LiteRT's reference kernels, bit for bit, as docs/profiles.md defines it."""

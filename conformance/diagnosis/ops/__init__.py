"""What diagnosis knows of each op: a module named after it, which defines `KNOWLEDGE`."""

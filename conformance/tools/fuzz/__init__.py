"""Seeded random cases over the whole schema, run until the time is up."""

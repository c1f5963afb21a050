"""Runs the planted faults, to measure what a set of cases can catch."""

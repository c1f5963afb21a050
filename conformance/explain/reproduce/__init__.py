"""Turns a failure into the smallest case with the same cause, and into a stand-alone script."""

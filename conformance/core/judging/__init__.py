"""Gives one output its verdict."""

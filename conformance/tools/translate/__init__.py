"""Finds the call of one framework that gives the result of another's, by running both."""

"""Says why an output is wrong, draws it, and writes a script that shows it."""

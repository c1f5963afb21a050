"""How each op shrinks: a module named after it, whose `moves` gives keys to change, boldest first."""

"""How far correct code may be from the formula. Nothing here decides an exact value."""

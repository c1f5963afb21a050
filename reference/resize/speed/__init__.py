"""Ways to apply the weights quickly. Nothing here decides a value or a range."""

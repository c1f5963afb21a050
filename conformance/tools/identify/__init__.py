"""Says which conventions a resize follows, from a callable or from a saved input and output."""

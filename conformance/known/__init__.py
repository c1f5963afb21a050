"""The known divergences of the built-in backends, and the models that predict their wrong outputs."""

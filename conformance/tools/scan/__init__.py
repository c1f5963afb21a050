"""`conformance scan`: the nodes of a model, as cases."""

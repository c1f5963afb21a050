"""`conformance reproduce`: picks a failure, shrinks it and saves its script."""

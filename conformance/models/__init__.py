"""Cases from the nodes of real models."""

"""`scan --source`: whether a file computes what the torch or TensorFlow model that it came from does."""

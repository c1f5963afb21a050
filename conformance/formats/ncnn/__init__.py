"""ncnn's models."""

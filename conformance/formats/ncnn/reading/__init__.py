"""Reads the nodes of an ncnn model."""

"""Caffe models."""

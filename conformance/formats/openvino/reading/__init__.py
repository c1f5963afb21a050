"""Reads the nodes of an OpenVINO IR."""

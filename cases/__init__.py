"""The built-in corpus: YAML case files, a folder per op."""

"""Worker processes: a crash or hang in a backend costs one case, not the run."""

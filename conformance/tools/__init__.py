"""The commands other than `run`, a module or package each."""

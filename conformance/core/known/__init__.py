"""Known divergences: failures that stay violations in every report, and do not fail the run."""

"""`conformance bench`: times cases on backends side by side. docs/performance.md has the method."""

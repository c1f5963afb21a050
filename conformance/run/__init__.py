"""Starts backends and runs cases on them. It gives verdicts; `explain` says why."""

"""Random cases of each op: a module named after it, whose `entry` may give keys that the schema refuses."""

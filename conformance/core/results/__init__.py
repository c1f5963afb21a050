"""results.jsonl: its records, writing it safely, reading it back and counting it."""

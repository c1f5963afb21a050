# `conformance run` reads this file when it stands in the working directory.
backends:
  - backend: my_backend.py:MyBackend
    options: {device: cpu}
    # Faults that you accept for now; `conformance known` writes them here.
    known: known.yaml
    # What you claim. Declining one of these cases fails the run.
    supports:
      - {name: "my-*", operation: [sum, prod], dtype: float32}
cases: [builtin, cases]
out: reports/latest

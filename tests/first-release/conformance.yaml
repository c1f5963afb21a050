format: 1
cases: [cases.yaml]
backends:
  - {backend: reference, name: exact, timeout: 60, supports: [{op: resize}]}
tier: default
out: reports/stored

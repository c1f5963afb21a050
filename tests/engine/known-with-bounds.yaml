# Bounds, a wildcard message and a two-number record: the loose forms that format 1 has.
format: 1
divergences:
  - id: sized
    cause: Adds a half.
    routes: [run]
    recorded:
      sum/shape:2: [2, 0.5]
  - id: bounded
    cause: Adds a half.
    cases: [sum/shape:4]
    where: {elements: {min: 5}}
    symptom: {max_error: 0.6, max_relative_error: 2, max_out: 6, max_share_out: 1, actual: finite, expected: finite}
  - id: aborts
    cause: Aborts on three elements.
    cases: [sum/shape:3]
    symptom: {verdict: crash, message: "killed * SIGABRT"}

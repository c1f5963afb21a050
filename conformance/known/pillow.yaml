format: 1
divergences:
  - id: int32-overshoot-is-not-saturated
    cause: >-
      Mode I converts each pass to int32 unchecked, so an overshoot past either end becomes the least int32, which
      the second pass spreads to its neighbours.
    cases: [overshoot-at-the-limits/int32]
    where: {id: "type-grid/*", dtype: int32, mode: [cubic, lanczos]}
    symptom:
      - {expected: limit, actual: limit}
      - {message: "got -*, expected *", max_share_out: 0.2}
    recorded:
      "overshoot-at-the-limits/int32": [3, 4439000000.0]

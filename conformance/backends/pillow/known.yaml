format: 1
divergences:
  - id: int32-overshoot-is-not-saturated
    cause: >-
      Mode I converts each pass to int32 unchecked, so an overshoot past either end becomes the least int32, which
      the second pass spreads to its neighbours.
    recorded:
      overshoot-at-the-limits/int32: 3-06567d545a

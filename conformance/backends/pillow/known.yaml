format: 1
divergences:
  - id: int32-overshoot-is-not-saturated
    kind: difference
    title: Resizing mode I wraps an overshoot past the range of int32
    cause: >-
      Mode I converts each pass to int32 unchecked, so an overshoot past either end becomes the least int32, which
      the second pass spreads to its neighbours.
    source: >-
      The docstring of Image.resize says nothing of a result that does not fit its type, and libImaging/Resample.c
      converts those of mode I unchecked.
    recorded:
      overshoot-at-the-limits/int32: 3-06567d545a
      type-grid/cubic-antialias/int32/double/nchw: 50-6f6802091f
      type-grid/cubic-antialias/int32/double/nhwc: 76-da4b654570
      type-grid/cubic-antialias/int32/up/nchw: 15-cb00227ce6
      type-grid/cubic-antialias/int32/up/nhwc: 19-83ce560ff1
      type-grid/cubic-keys/int32/double/nchw: 68-e857f87f08
      type-grid/cubic-keys/int32/double/nhwc: 64-96b68e8fdb
      type-grid/cubic-keys/int32/up/nchw: 3-649d4d45c6
      type-grid/cubic-keys/int32/up/nhwc: 16-5e231e56ee
      type-grid/lanczos3-antialias/int32/double/nchw: 163-c2184c4715
      type-grid/lanczos3-antialias/int32/double/nhwc: 167-bc3f200697
      type-grid/lanczos3-antialias/int32/down/nchw: 5-16e0bbdca6
      type-grid/lanczos3-antialias/int32/up/nchw: 66-4346b0e43a
      type-grid/lanczos3-antialias/int32/up/nhwc: 55-f43701e4f6
      type-grid/lanczos3/int32/double/nchw: 165-4f10a59118
      type-grid/lanczos3/int32/double/nhwc: 174-55531a5106
      type-grid/lanczos3/int32/up/nchw: 63-51e79a1dc1
      type-grid/lanczos3/int32/up/nhwc: 67-af9a07aabd

  - id: uint16-saturates-its-high-byte
    kind: bug
    title: Resizing mode I;16 saturates only the high byte of an overshoot
    cause: Each byte of a result is clipped by itself, so an overshoot to 69,923 gives 65,315 rather than 65,535.
    source: An overshoot is held to the limit of its type, as Pillow does in mode L, and in this mode in release 13.0.
    versions: <13
    recorded:
      overshoot-at-the-limits/uint16: 3-d06ccc33dd

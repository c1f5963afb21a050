"""Faulty resize backends: `PlainResize` with one thing changed. None of them calls the reference."""

from conformance.ops.resize.faults import arithmetic, attributes, memory, sampling

FAULTS = [*attributes.FAULTS, *sampling.plant.faults, *arithmetic.plant.faults, *memory.plant.faults]

"""Faulty resize backends: `PlainResize` with one thing changed. None of them calls the reference."""

from conformance.faults.resize import arithmetic, attributes, memory, sampling

FAULTS = [*attributes.FAULTS, *sampling.plant.faults, *arithmetic.plant.faults, *memory.plant.faults]

"""Faulty eltwise backends: `PlainEltwise` with one thing changed."""

from conformance.ops.eltwise.faults import floats, indexing, integers, quantization

FAULTS = [fault for module in (indexing, floats, integers, quantization) for fault in module.plant.faults]

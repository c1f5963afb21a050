"""Faulty prior-box backends: `PlainPriorBox` with one thing changed."""

from conformance.faults.prior_box import boxes, placement

FAULTS = [*boxes.plant.faults, *placement.plant.faults]

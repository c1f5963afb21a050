"""Finds Arm NN's release. It reports only the version of its interface."""

import pyarmnn as ann

RELEASES = {"22.0.0": "20.08"}

interface = ann.GetVersion()
about = {"version": RELEASES.get(interface, interface), "device": "CpuRef"}

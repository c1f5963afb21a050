"""Conformance suite for resize, prior-box and eltwise. This module is all that a plug-in imports."""

from conformance.api import CaseView, Unsupported

__all__ = ["CaseView", "Unsupported"]

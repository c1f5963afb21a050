"""Which input elements each output of a Resize reads along one axis, and with what weights.

docs/ops/resize.md has the formulas. They are written here in terms, which can become nodes of a model.
"""

from typing import NamedTuple

from conformance.tools.fix.terms import Term

_RADII = {"linear": 1, "cubic": 2}
# With `exclude`, an output far outside the input has no weight left.
_SMALLEST_SUM = 1e-6


class Sampling(NamedTuple):
    """The keys of a case that a Resize's attributes state, with ONNX's defaults."""

    mode: str = "nearest"
    coordinates: str = "half_pixel"
    rounding: str = "round_prefer_floor"
    cubic_a: float = -0.75
    antialias: bool = False
    border: str = "replicate"
    aspect: str = "stretch"
    extrapolation_value: float = 0


class Axis(NamedTuple):
    place: int
    n: Term
    m: Term
    span: Term
    outputs: Term
    """The step is `span / outputs`. Dividing last keeps a coordinate exact where it is a whole or a half."""
    roi: tuple[Term, Term] | None = None


class Taps(NamedTuple):
    """A row for each output. Nearest has one index for each, in a vector, and no weights."""

    indices: Term
    weights: Term | None


def coordinates(axis: Axis, rule: str) -> Term:
    """A column with the position of each output in the input."""
    _, n, m, span, outputs, roi = axis
    x = m.counting().reshaped([-1, 1])
    if roi:
        start, end = roi
        # A single output lies in the middle of the roi.
        share = x + m.of(0.5) * (m.of(2) - m).at_least(0)
        return start * (n - 1) + share * (end - start) * (n - 1) / (m - 1).at_least(1)
    if rule == "align_corners":
        return x * (n - 1) / (m - 1).at_least(1)
    if rule == "asymmetric":
        return x * span / outputs
    centres = (x + 0.5) * span / outputs
    if rule == "tf_half_pixel_for_nn":
        return centres
    if rule == "pytorch_half_pixel":
        return (centres - 0.5) * (m - 1).at_most(1)
    if rule == "half_pixel_symmetric":
        return centres - 0.5 + (n - m * span / outputs) / 2
    return centres - 0.5


def outside(axis: Axis, positions: Term) -> Term:
    """1 where a position lies outside the input, and else 0."""
    return (positions - (axis.n - 1)).at_least(positions * -1).is_positive()


def taps(axis: Axis, sampling: Sampling) -> Taps:
    positions = coordinates(axis, sampling.coordinates)
    if sampling.mode == "nearest":
        indices = _rounded(positions, sampling.rounding)
        return Taps(indices.at_least(0).at_most(axis.n - 1).reshaped([-1]), None)
    stretch = (axis.span / axis.outputs).at_least(1) if sampling.antialias else axis.n.of(1)
    reach = (stretch * _RADII[sampling.mode]).ceil()
    indices = positions.floor() + ((reach * 2).counting().reshaped([1, -1]) - (reach - 1))
    weights = _kernel((indices - positions).apply("Abs") / stretch, sampling)
    if sampling.border == "exclude":
        weights = weights * (weights.of(1) - outside(axis, indices))
    weights = weights / weights.row_sums().at_least(_SMALLEST_SUM)
    return Taps(indices.at_least(0).at_most(axis.n - 1), weights)


def _rounded(positions: Term, rounding: str) -> Term:
    if rounding == "round_prefer_floor":
        return (positions - 0.5).ceil()
    if rounding == "round_prefer_ceil":
        return (positions + 0.5).floor()
    return positions.floor() if rounding == "floor" else positions.ceil()


def _kernel(distances: Term, sampling: Sampling) -> Term:
    near = distances.at_most(1)
    if sampling.mode == "linear":
        return near.of(1) - near
    # Each piece is 0 at the ends of its stretch, so clamping the distance stands for choosing a piece.
    a, far = sampling.cubic_a, distances.at_least(1).at_most(2)
    return (near - 1) * ((near * (a + 2) - 1) * near - 1) + (far - 1) * (far - 2) * (far - 2) * a

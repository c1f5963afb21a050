"""Named models of faults. Each says which elements of an output hold just what its fault would put there."""

from collections.abc import Callable

import numpy as np

from conformance.core.op.answer import Answer
from conformance.core.tensors import Array
from conformance.ops.eltwise.wrong_answers import floats, integers
from conformance.ops.prior_box import wrong_answers as prior_box
from conformance.ops.resize import wrong_answers as resize

FaultModel = Callable[[Answer], Array]


def scalar_unwritten(answer: Answer) -> Array:
    return np.full(answer.output.shape, answer.output.shape == answer.trial.case.output_shape() == ())


_BY_OP: dict[str, list[FaultModel]] = {
    "eltwise": [
        floats.nan_dropped,
        floats.nan_comparison_inverted,
        floats.infinity_clamped,
        floats.ties_away,
        floats.result_truncated,
        floats.division_by_reciprocal,
        floats.division_by_estimate,
        floats.remainder_through_quotient,
        floats.remainder_through_estimate,
        floats.remainder_of_overflow_is_nan,
        floats.pow_of_subnormal,
        floats.pow_through_logarithm,
        floats.channels_out_of_step,
        floats.slope_from_stray_bytes,
        integers.through_float32,
        integers.through_float64,
        integers.weighted_in_float64,
        integers.negates_first,
        integers.negative_operand_or_zero,
        integers.packed_as_int16,
        integers.operands_requantized,
        integers.rescaling_rounds_twice,
        scalar_unwritten,
    ],
    "resize": [
        resize.unchanged_axes_copied,
        resize.doubled_axes_repeated,
        resize.only_height_and_width,
        resize.volume_taken_for_image,
        resize.stops_short_of_the_edge,
        resize.seven_bit_weights,
        resize.nearest_step_too_long,
        resize.reads_past_the_end,
        resize.weights_from_a_table,
        resize.corners_at_pixel_centres,
        resize.first_row_repeated,
        resize.area_by_two_taps,
        resize.area_window_too_wide,
        resize.resampled_in_float32,
    ],
    "prior_box": [
        prior_box.room_for_too_many_offsets,
        prior_box.centres_accumulated,
        prior_box.first_step_kept,
    ],
}
MODELS = {model.__name__: (op, model) for op, models in _BY_OP.items() for model in models}
"""By name, each with the op that it is for."""

"""Prior-box, which TensorFlow has no op for, composed of its tensor ops."""

from conformance.api import Spec
from conformance.core.call import Call
from conformance.formats.common.composed_priors import KEYS, constants, conversions, feeding, working_dtype
from conformance.formats.common.keys import require_known


def call(spec: Spec) -> Call:
    require_known(spec, KEYS)
    given, dtype, (rows, columns) = constants(spec), working_dtype(spec), spec["feature"]
    lines = [
        f"column, row = tf.meshgrid(*(tf.range(n, dtype=tf.{dtype}) for n in ({columns}, {rows})))",
        "cell = tf.stack([column, row, column, row], -1)[:, :, None]",
        "corners = ((cell + offset) * step + reach) / extent - inset",
        *["corners = tf.minimum(tf.maximum(corners, low), high)"] * bool(given.bounds),
        "y = tf.reshape(tf.stack([corners, tf.broadcast_to(variance, corners.shape)]), (1, 2, -1))",
        *(f"y = tf.cast(y, tf.{name})" for name in conversions(spec)),
    ]
    return Call(
        "composed",
        feed=feeding(given, f"tf.constant({{}}, tf.{dtype})"),
        run="\n".join(lines),
        fetch="y = y.numpy()",
        shown="((cell + offset) * step + reach) / extent - inset, in TensorFlow ops",
        composed=True,
    )

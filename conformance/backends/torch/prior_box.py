"""Prior-box, which torch has no op for, composed of its tensor ops."""

from conformance.api import Spec
from conformance.core.call import Call
from conformance.formats.common.composed_priors import KEYS, constants, conversions, feeding, working_dtype
from conformance.formats.common.keys import require_known


def call(spec: Spec) -> Call:
    require_known(spec, KEYS)
    given, dtype, (rows, columns) = constants(spec), working_dtype(spec), spec["feature"]
    lines = [
        f"rows, columns = (torch.arange(n, dtype=torch.{dtype}, device=device) for n in ({rows}, {columns}))",
        "row, column = torch.meshgrid(rows, columns, indexing='ij')",
        "cell = torch.stack([column, row, column, row], -1)[:, :, None]",
        "corners = ((cell + offset) * step + reach) / extent - inset",
        *["corners = torch.clamp(corners, low, high)"] * bool(given.bounds),
        "y = torch.stack([corners, variance.expand_as(corners)]).reshape(1, 2, -1)",
        *(f"y = y.to(torch.{name})" for name in conversions(spec)),
    ]
    return Call(
        "composed",
        feed=feeding(given, f"tensor(np.array({{}}, np.{dtype}))"),
        run="\n".join(lines),
        fetch="y = numpy(y)",
        shown="((cell + offset) * step + reach) / extent - inset, in torch ops",
        composed=True,
    )

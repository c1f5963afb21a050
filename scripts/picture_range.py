"""Usage: picture_range.py PICTURE. Draws the example of docs/ranges.md from the reference's numbers."""

import sys
from collections.abc import Iterator
from pathlib import Path

from conformance.core.judging.trial import Trial
from conformance.ops import make_case
from conformance.reference.accepted import Accepted

ROW = [10, 50, 20]
OUTPUTS = 5
SHOWN = 1  # The output whose ranges are drawn.
TYPES = ("float32", "float16", "bfloat16", "uint8")
INK, RIGHT, WRONG = "#444", "#0969da", "#cf222e"


def accepted(dtype: str = "float32", coordinates: str = "half_pixel") -> Accepted:
    keys = {"mode": "linear", "size": [OUTPUTS], "dtype": dtype, "coordinates": coordinates}
    inputs = [{"shape": [1, 1, len(ROW)], "values": ROW}]
    return Trial(make_case({"name": "row", "op": "resize", "inputs": inputs, **keys})).expectation().at()


def text(x: float, y: float, words: str, colour: str = INK, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour}" text-anchor="{anchor}">{words}</text>'


def line(points: list[tuple[float, float]], colour: str = INK, width: int = 1) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str, radius: int = 4) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>'


def row_panel(exact: list[float], wrong: float) -> Iterator[str]:
    """Draws the inputs, the line through them, and the outputs that sample it."""

    def place(position: float, value: float) -> tuple[float, float]:
        return 70 + 105 * position, 225 - 3.3 * value

    yield text(175, 24, f"{len(ROW)} inputs (grey) give {OUTPUTS} outputs (blue)")
    yield line([place(-0.4, 0), place(2.4, 0)])
    yield text(175, 262, "position in the input")
    edge_to_edge = [(-0.4, ROW[0]), *enumerate(ROW), (2.4, ROW[-1])]
    yield line([place(position, value) for position, value in edge_to_edge], "#aaa")
    for position, value in enumerate(ROW):
        yield dot(*place(position, value), "#aaa", radius=7)
        yield text(place(position, 0)[0], 243, str(position))

    step = len(ROW) / OUTPUTS
    for index, value in enumerate(exact):
        x, y = place((index + 0.5) * step - 0.5, value)
        yield dot(x, y, RIGHT)
        yield text(x, y + 22, f"{value:g}", RIGHT)
    x, y = place(SHOWN * step, wrong)
    yield dot(x, y, WRONG)
    yield text(x - 9, y - 3, f"wrong: {wrong:g}", WRONG, "end")


def range_panel(exact: float, wrong: float) -> Iterator[str]:
    """Draws the range of one output in each type, on a common axis."""

    def place(value: float) -> float:
        return 510 + 30 * (value - exact)

    yield text(575, 24, f"What passes for output {SHOWN}")
    yield line([(place(exact - 2), 225), (place(wrong + 1), 225)])
    yield text(600, 262, "value")
    for tick in range(round(exact) - 2, round(wrong) + 1, 2):
        yield line([(place(tick), 225), (place(tick), 230)])
        yield text(place(tick), 243, str(tick))
    yield line([(place(wrong), 55), (place(wrong), 225)], WRONG, width=2)
    yield text(place(wrong), 48, "wrong", WRONG)

    for index, dtype in enumerate(TYPES):
        [held] = accepted(dtype).ranges
        low, high = float(held.low[0, 0, SHOWN]), float(held.high[0, 0, SHOWN])
        y = 75 + 40 * index
        yield text(450, y + 4, dtype, anchor="end")
        # Half a pixel more at each end keeps float32's range visible.
        yield line([(place(low) - 0.5, y), (place(high) + 0.5, y)], RIGHT, width=16)
        yield text(place(exact + 1.5), y + 4, f"{exact:g} ± {(high - low) / 2:.3g}", RIGHT, "start")


def picture() -> str:
    # Rounded, so that the last bit of float64 on another CPU cannot move a point.
    exact = accepted().exact.round(6).ravel().tolist()
    wrong = float(accepted(coordinates="asymmetric").exact.round(6)[0, 0, SHOWN])
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="800" height="275" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="800" height="275" fill="white"/>',
        *row_panel(exact, wrong),
        *range_panel(exact[SHOWN], wrong),
        "</svg>\n",
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(picture(), encoding="utf-8")

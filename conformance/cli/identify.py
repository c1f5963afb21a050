from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from conformance.cli._options import Timeout


def command(
    source: Annotated[
        str,
        Argument(metavar="FUNCTION|INPUT", help="file.py:name or module:name; or a .npy file or picture."),
    ],
    output: Annotated[Path | None, Argument(help="The saved output that goes with a saved input.")] = None,
    call: Annotated[
        str | None,
        Option(metavar="EXPR", help="How to call it, from f, x, h and w: 'f(x, (w, h), interpolation=2)'."),
    ] = None,
    takes: Annotated[
        str | None, Option(metavar="FORM", help="What x is: hwc, hw, nchw, nhwc, chw, torch or pil.")
    ] = None,
    dtype: Annotated[str | None, Option(metavar="TYPE", help="The type of x: float32 or uint8.")] = None,
    python: Annotated[
        str | None, Option(metavar="PATH", help="The interpreter or virtual environment that runs it.")
    ] = None,
    timeout: Timeout = None,
    axes: Annotated[
        list[int] | None, Option("--axis", help="A resized axis of a saved pair; repeat it for several.")
    ] = None,
    scale: Annotated[
        list[float] | None, Option(help="The scale that a saved pair was made with; one, or one per axis.")
    ] = None,
) -> None:
    """Say which conventions a resize follows, and which the data cannot tell apart.

    Exits with 0 when a convention fits, 1 when none does or the data cannot tell, and 2 for bad input.
    """
    from conformance.core.errors import UserError
    from conformance.tools.identify.callables import identify_callable
    from conformance.tools.identify.pairs import identify_pair

    if output is None:
        if axes or scale:
            raise UserError("--axis and --scale are for a saved input and output")
        found, text = identify_callable(source, call, takes, dtype, python, timeout)
    else:
        if call or takes or dtype or python:
            raise UserError("--call, --takes, --dtype and --python are for a function")
        found, text = identify_pair([Path(source), output], axes or [], scale or [])
    print(text)
    raise typer.Exit(0 if found else 1)

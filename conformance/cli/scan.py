from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from conformance.cli._options import Backends, ConfigFile, Timeout


def command(
    model: Annotated[
        Path, Argument(help="An .onnx, .tflite, ncnn .param, OpenVINO .xml or Caffe .prototxt file.")
    ],
    shapes: Annotated[
        list[str] | None,
        Option(
            "--shape",
            metavar="NAME=1x3x224x224",
            help="The shape of a dynamic input, or one named length, as batch=1. Repeat it for several.",
        ),
    ] = None,
    inputs: Annotated[
        list[str] | None,
        Option("--input", metavar="NAME=FILE.npy", help="An input's values, where shapes depend on them."),
    ] = None,
    backends: Backends = None,
    out: Annotated[Path, Option(metavar="DIR", help="The output folder.")] = Path("reports/scan"),
    cases: Annotated[
        Path | None, Option(metavar="FILE", help="Where to write the cases; cases.yaml in --out by default.")
    ] = None,
    no_run: Annotated[bool, Option("--no-run", help="Only write the cases.")] = False,
    everything: Annotated[bool, Option("--all", help="List every node on a line of its own.")] = False,
    config: ConfigFile = None,
    timeout: Timeout = None,
) -> None:
    """Turn a model's resize, prior-box and eltwise nodes into cases, and say which backends reproduce them.

    Exits as `run` does.
    """
    from conformance.formats.request import ScanRequest
    from conformance.run.settings import resolve_settings
    from conformance.tools.scan.scanning import scan

    request = ScanRequest.parse(model, shapes or [], inputs or [])
    settings = resolve_settings(config, backends or (), out=out, timeout=timeout)
    raise typer.Exit(scan(request, settings, cases, not no_run, everything))

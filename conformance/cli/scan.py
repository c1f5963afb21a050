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
        Option("--input", metavar="NAME=FILE.npy", help="An input's values, in place of made-up ones."),
    ] = None,
    backends: Backends = None,
    source: Annotated[
        str | None,
        Option(
            "--source",
            metavar="SOURCE",
            help="The torch or TensorFlow model that the file came from: file.py:name, or a saved model. "
            "Loading it runs its code.",
        ),
    ] = None,
    fix: Annotated[
        Path | None,
        Option(metavar="OUT", help="Write an ONNX model that is right on the backends, and exit 0 if it is."),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The output folder.")] = Path("reports/scan"),
    cases: Annotated[
        Path | None, Option(metavar="FILE", help="Where to write the cases; cases.yaml in --out by default.")
    ] = None,
    no_run: Annotated[bool, Option("--no-run", help="Only write the cases.")] = False,
    everything: Annotated[bool, Option("--all", help="List every node on a line of its own.")] = False,
    config: ConfigFile = None,
    timeout: Timeout = None,
) -> None:
    """Say whether a model will be right on each backend, and name the first node that goes wrong.

    Exits 1 if the model would be wrong on any of them, even by a known divergence.
    """
    from conformance.formats.request import ScanRequest
    from conformance.run.settings import resolve_settings
    from conformance.tools.scan.scanning import scan

    request = ScanRequest.parse(model, shapes or [], inputs or [])
    settings = resolve_settings(config, backends or (), out=out, timeout=timeout)
    raise typer.Exit(scan(request, settings, cases, not no_run, everything, source, fix))

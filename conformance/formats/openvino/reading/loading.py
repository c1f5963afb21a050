"""Loads an IR with OpenVINO's own reader, and says where in the file a problem lies."""

import os
import re
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from xml.parsers import expat

from conformance.core.errors import UserError
from conformance.formats.weights_file import weights_beside

_IR_VERSIONS = ("10", "11")
# OpenVINO puts a line about its own source before each part of a message.
_SOURCE_LINE = re.compile(r"^(Exception from|Check '.*' failed at) .*$", re.MULTILINE)


@cache
def runtime() -> Any:
    if not find_spec("openvino"):
        raise UserError("reading OpenVINO's .xml files needs: pip install openvino")
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # The import itself would send an event.
    return import_module("openvino")


def load(path: Path) -> Any:
    layers, weights = _layers(path), weights_beside(path)
    if not weights and any(layer.get("type") == "Const" for layer in layers.values()):
        raise UserError(f"{path}: its weights, {path.with_suffix('.bin').name}, are missing")
    try:
        return runtime().Core().read_model(str(path), str(weights or ""))
    except RuntimeError as error:
        problem = message_of(error)
        raise UserError(f"{path}{_line_of(problem, layers)}: OpenVINO cannot read it: {problem}") from error


def message_of(error: Exception) -> str:
    return " ".join(_SOURCE_LINE.sub("", str(error)).split())[:400]


def _layers(path: Path) -> dict[int, dict[str, str]]:
    """The attributes of each layer, by its line. Raises `UserError` unless the file is an IR."""
    parser, layers = expat.ParserCreate(), {}

    def start_root(tag: str, attributes: dict[str, str]) -> None:
        if tag != "net" or attributes.get("version") not in _IR_VERSIONS:
            place = f"{path}:{parser.CurrentLineNumber}"
            raise UserError(f'{place}: not an OpenVINO IR, which starts with <net version="10"> or "11"')
        parser.StartElementHandler = start_element

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        if tag == "layer":
            layers[parser.CurrentLineNumber] = attributes

    parser.StartElementHandler = start_root
    try:
        with path.open("rb") as file:
            parser.ParseFile(file)
    except expat.ExpatError as error:
        raise UserError(f"{path}:{error.lineno}: not XML: {expat.ErrorString(error.code)}") from error
    return layers


def _line_of(problem: str, layers: dict[int, dict[str, str]]) -> str:
    """`:LINE` for the layer that a message of OpenVINO's names first, or whose type it ends with."""
    words = problem.replace("'", " ").split()
    lines = {layer.get("name"): line for line, layer in layers.items()}
    by_type = {layer.get("type"): line for line, layer in reversed(layers.items())}
    line = next((lines[word] for word in words if word in lines), None) or by_type.get(words[-1])
    return f":{line}" if line else ""

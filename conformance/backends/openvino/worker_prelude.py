"""Compiles a model for the CPU plugin. The calls also use `ops` and `NodeFactory`."""

import os
from typing import TYPE_CHECKING

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # The import itself would send an event.
import openvino as ov
from openvino import opset15 as ops
from openvino.utils.node_factory import NodeFactory

if TYPE_CHECKING:
    __all__ = ["NodeFactory", "core", "inference_precision", "ops"]
    # The adapter sets this before this text.
    inference_precision = ""

core = ov.Core()


def request_for(node: ov.Node, parameters: list[ov.Node]) -> ov.InferRequest:
    # Left alone, the plugin picks bf16 on the CPUs that have it, so the precision is always stated.
    config = {"INFERENCE_PRECISION_HINT": inference_precision}
    return core.compile_model(ov.Model(node, parameters), "CPU", config).create_infer_request()

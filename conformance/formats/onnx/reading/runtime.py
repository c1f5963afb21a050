"""ONNX Runtime, as the reader uses it to find the shapes and values that inference cannot."""

import os
from functools import cache
from importlib import import_module
from typing import Any

from onnx import ModelProto, defs

from conformance.formats.onnx.reading.graph import nested

_OLD_OPSET = 18


@cache
def _runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return import_module("onnxruntime")


def kernels() -> set[tuple[str, str]]:
    """The domain and the name of each op that it can run."""
    definitions = _runtime().capi._pybind_state.get_all_opkernel_def()
    return {(kernel.domain, kernel.op_name) for kernel in definitions}


def session(model: ModelProto, folder: str) -> Any:
    """Loads a model, whose external data is in `folder`, to run it as it is written."""
    runtime = _runtime()
    _lower_opset(model)
    options = runtime.SessionOptions()
    options.log_severity_level = 4
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
    return runtime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=0
    )


def _lower_opset(model: ModelProto) -> None:
    """A runtime refuses an opset newer than itself, even if no op in the model has changed since."""
    opset = next(opset for opset in model.opset_import if not opset.domain)
    used = {node.op_type for graph in nested(model.graph) for node in graph.node if not node.domain}
    changed = [defs.get_schema(op, opset.version).since_version for op in used if defs.has(op, opset.version)]
    opset.version = min(opset.version, max([_OLD_OPSET, *changed]))

"""Reads a user's file with OpenVINO's own importers, and compiles it for the CPU with the default settings.

In an IR file, an input has its layer's name, and any other tensor is `LAYER:N`: output N of the layer of that
name, counted from 0.
"""

from typing import TYPE_CHECKING, Any

import openvino as ov
from openvino import opset15

from conformance.core.file_job import FileJob, Inference

if TYPE_CHECKING:
    from conformance.backends.openvino.worker_prelude import core

suffixes = [".onnx", ".tflite", ".xml"]


def ir_name(port: ov.Output) -> str:
    layer = port.get_node()
    name: str = layer.get_friendly_name()
    return name if layer.get_type_name() == "Parameter" else f"{name}:{port.get_index()}"


def cut_ir(model: ov.Model, job: FileJob) -> tuple[ov.Model, list[Any], list[str]]:
    """The model that gives the wanted tensors, the values of its inputs, and the names of its outputs."""
    fed = {port: ov.PartialShape(job.feeds[ir_name(port)].shape) for port in model.inputs}
    # Users of an IR give it another input shape in this way.
    if other := {port: shape for port, shape in fed.items() if not port.partial_shape.compatible(shape)}:
        model.reshape(other)
    ports = {ir_name(port): port for layer in model.get_ops() for port in layer.outputs()}
    names = job.wanted or [ir_name(result.input_value(0)) for result in model.get_results()]
    parameters = model.get_parameters()
    arrays = [job.feeds[parameter.get_friendly_name()] for parameter in parameters]
    for name, array in job.replaced.items():
        parameters.append(opset15.parameter(array.shape, ports[name].get_element_type()))
        arrays.append(array)
        for reader in ports[name].get_target_inputs():
            reader.replace_source_output(parameters[-1].output(0))
    if job.wanted or job.replaced:
        model = ov.Model([opset15.result(ports[name]) for name in names], model.get_sinks(), parameters)
    return model, arrays, names


def load_file(job: FileJob) -> Inference:
    model = core.read_model(job.path)
    arrays, names = list(job.feeds.values()), job.wanted
    if job.suffix == ".xml":
        model, arrays, names = cut_ir(model, job)
    elif job.suffix == ".onnx":
        arrays = [job.feeds[min(port.get_names() & job.feeds.keys())] for port in model.inputs]
    # Unless it is stated, the plugin picks bfloat16 on the CPUs that have it.
    precision = "f32" if job.as_written else job.options.get("inference_precision")
    config = {"INFERENCE_PRECISION_HINT": precision} if precision else {}
    request = core.compile_model(model, "CPU", config).create_infer_request()
    return lambda: dict(zip(names, request.infer(arrays).to_tuple(), strict=True))

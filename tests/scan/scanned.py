"""Scans a model, and judges what the model's own runtime computes with the cases that came out."""

import os
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper, parser

from conformance.core.judging.trial import Trial
from conformance.core.tensors import to_channels_first
from conformance.formats.request import ScanRequest
from conformance.ops import load_cases
from conformance.tools.scan.case_file import merge, write_cases
from conformance.tools.scan.reading import read_here
from tests.needs import imported


class Scanned:
    """Cases are those loaded back from the written file."""

    def __init__(self, path, shapes=(), inputs=(), folder=None):
        self.path = Path(path)
        self.reading = read_here(ScanRequest.parse(self.path, shapes, inputs))
        self.reasons = {node.name: node.reason for node in self.reading.nodes if not node.entry}
        merged, file = merge(self.reading.nodes), (folder or self.path.parent) / "cases.yaml"
        if merged:
            write_cases(file, merged)
        loaded = {case.name: case for case in load_cases([file])} if merged else {}
        self.cases = {node.name: loaded[each.name] for each in merged for node in each.nodes}

    @property
    def only(self):
        assert not self.reasons
        [case] = self.cases.values()
        return case


def assert_passes(case, inputs, output):
    judgement = Trial(case, inputs).judge(output)
    assert judgement.violation is None, f"{case.note}: {judgement.message}"
    assert judgement.judged > 0


def with_real_inputs(case, real):
    """The case's own constants, and the run's values for the rest, which must have the stated shapes."""
    inputs = []
    for tensor, own, array in zip(case.inputs, case.arrays(), real, strict=True):
        if tensor.values is not None or tensor.file:
            inputs.append(own)
            continue
        if case.layout == "NHWC" and array.ndim:
            array = to_channels_first(array.reshape((1,) * (4 - array.ndim) + array.shape), "NHWC")
        assert (array.shape, array.dtype) == (own.shape, own.dtype), case.note
        inputs.append(array)
    return inputs


def save_onnx(folder, graph, opset=19, functions="", **constants):
    used = [name for name in ("com.microsoft", "local", "org.openvinotoolkit") if name in graph + functions]
    domains = "".join(f', "{name}": 1' for name in used)
    model = parser.parse_model(
        f'<ir_version: 9, opset_import: ["": {opset}{domains}]>\ng {graph}\n{functions}'
    )
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items())
    onnx.save(model, folder / "model.onnx")
    return folder / "model.onnx"


def run_onnx(model, feeds):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    runtime = imported("onnxruntime")
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return runtime.InferenceSession(model.SerializeToString(), options).run(None, feeds)


def check_whole_onnx(scanned):
    """For a model that is one case: its inputs are the case's, and so is its output."""
    case, model = scanned.only, onnx.load(scanned.path)
    arrays = case.arrays()
    fed = [array for tensor, array in zip(case.inputs, arrays, strict=True) if not tensor.constant]
    [output] = run_onnx(model, dict(zip((value.name for value in model.graph.input), fed, strict=True)))
    assert_passes(case, arrays, output)


def real_onnx_nodes(scanned, feeds):
    """Each stated node of the main graph: its case, and its inputs and output in one run of the model."""
    model = onnx.load(scanned.path)
    nodes = [node for node in model.graph.node if (node.name or node.output[0]) in scanned.cases]
    names = sorted({name for node in nodes for name in (*node.input, *node.output) if name})
    del model.graph.output[:]
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    real = dict(zip(names, run_onnx(model, feeds), strict=True))
    for node in nodes:
        case = scanned.cases[node.name or node.output[0]]
        operands = [real[name] for name in node.input[: len(case.inputs)]]
        yield case, with_real_inputs(case, operands), real[node.output[0]]


def real_tflite_nodes(scanned, feeds, resolver="BUILTIN_WITHOUT_DEFAULT_DELEGATES"):
    """Likewise, with feeds by input position."""
    runtime = imported("ai_edge_litert.interpreter")
    interpreter = runtime.Interpreter(
        str(scanned.path),
        experimental_op_resolver_type=runtime.OpResolverType[resolver],
        experimental_preserve_all_tensors=True,
    )
    slots = [slot["index"] for slot in interpreter.get_input_details()]
    for slot, array in zip(slots, feeds, strict=True):
        interpreter.resize_tensor_input(slot, array.shape)
    interpreter.allocate_tensors()
    for slot, array in zip(slots, feeds, strict=True):
        interpreter.set_tensor(slot, array)
    interpreter.invoke()
    names = {tensor["index"]: tensor["name"] for tensor in interpreter.get_tensor_details()}
    for node in interpreter._get_ops_details():
        if node["op_name"] != "DELEGATE" and (case := scanned.cases.get(names[node["outputs"][0]])):
            operands = [interpreter.get_tensor(index) for index in node["inputs"][: len(case.inputs)]]
            yield case, with_real_inputs(case, operands), interpreter.get_tensor(node["outputs"][0])

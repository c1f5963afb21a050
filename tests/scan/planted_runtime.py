"""`onnx.backend` runtimes that are ONNX Runtime with one planted habit each."""

import os
from types import SimpleNamespace

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper


class Correct:
    """Each subclass rewrites the graph, as a runtime's optimizer does."""

    @classmethod
    def supports_device(cls, device):
        return True

    @classmethod
    def prepare(cls, model, device):
        cls.rewrite(model.graph)
        names = [value.name for value in model.graph.input]
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        return SimpleNamespace(run=lambda feeds: session.run(None, dict(zip(names, feeds, strict=True))))

    @staticmethod
    def rewrite(graph):
        pass


def scale_outputs(graph, op_type, factor):
    graph.initializer.append(numpy_helper.from_array(np.float32(factor), "factor"))
    for position, node in reversed(list(enumerate(graph.node))):
        if node.op_type == op_type:
            name = node.output[0]
            node.output[0] = f"{name} before"
            graph.node.insert(position + 1, helper.make_node("Mul", [node.output[0], "factor"], [name]))


def fusable(graph, first, second):
    """The nodes of type `second` that read a node of type `first`, whose tensor is not an output."""
    inner = {node.output[0] for node in graph.node if node.op_type == first}
    inner -= {value.name for value in graph.output}
    return [node for node in graph.node if node.op_type == second and inner.intersection(node.input)]


class RoundsOtherwise(Correct):
    rewrite = staticmethod(lambda graph: scale_outputs(graph, "MatMul", 1 + 2**-22))


class WrongMatMul(Correct):
    rewrite = staticmethod(lambda graph: scale_outputs(graph, "MatMul", 1.002))


class SlightlyOffSum(Correct):
    rewrite = staticmethod(lambda graph: scale_outputs(graph, "Add", 1 + 2**-17))


class WrongSum(Correct):
    rewrite = staticmethod(lambda graph: scale_outputs(graph, "Add", 1.002))


class VeryWrongSum(Correct):
    rewrite = staticmethod(lambda graph: scale_outputs(graph, "Add", 1.047))


class WrongFusion(Correct):
    @staticmethod
    def rewrite(graph):
        for node in fusable(graph, "Mul", "Add"):
            node.op_type = "Sub"


class WrongOnlyWhenWatched(Correct):
    @staticmethod
    def rewrite(graph):
        if len(graph.output) > 1:
            scale_outputs(graph, "Add", 2)


class WrongForNegatives(Correct):
    @staticmethod
    def rewrite(graph):
        for node in graph.node:
            if node.op_type == "Abs":
                node.op_type = "Identity"


class CrashesOnFusion(Correct):
    @staticmethod
    def rewrite(graph):
        if fusable(graph, "Mul", "Add"):
            os.abort()

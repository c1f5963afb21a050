"""Imports pyarmnn, and builds and loads a network. Debian's own Python and NumPy run this."""

import logging

logging.getLogger("pyarmnn").setLevel(logging.ERROR)  # It warns of each model parser that it lacks.
import pyarmnn as ann


def connect(
    layer: ann.IConnectableLayer, sources: list[ann.IConnectableLayer], info: ann.TensorInfo
) -> ann.IConnectableLayer:
    for slot, source in enumerate(sources):
        source.GetOutputSlot(0).Connect(layer.GetInputSlot(slot))
    layer.GetOutputSlot(0).SetTensorInfo(info)
    return layer


def load(network: ann.INetwork, last: ann.IConnectableLayer) -> tuple[ann.IRuntime, int]:
    last.GetOutputSlot(0).Connect(network.AddOutputLayer(0).GetInputSlot(0))
    runtime = ann.IRuntime(ann.CreationOptions())
    backends = [ann.BackendId("CpuRef")]
    optimized, _ = ann.Optimize(network, backends, runtime.GetDeviceSpec(), ann.OptimizerOptions())
    return runtime, runtime.LoadNetwork(optimized)[0]

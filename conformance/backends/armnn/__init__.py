"""Arm NN's reference backend, CpuRef: a network of one layer."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from conformance.api import Unsupported
from conformance.backends.adapter import Adapter, NotInstalled, worker_source
from conformance.core.call import Call
from conformance.core.tensors import Array, layout_shape
from conformance.formats.common import eager
from conformance.formats.common.one_type import require_one_type
from conformance.formats.common.planes import KEYS as RESIZE_KEYS
from conformance.formats.common.planes import Convention, Planes
from conformance.reference.eltwise.spec import EltwiseSpec
from conformance.reference.resize.spec import ResizeSpec
from conformance.reference.spec import Quant

# Debian builds pyarmnn for its own interpreter only.
_DEBIAN_PYTHON = "/usr/bin/python3"
_DEBIAN_PACKAGE = Path("/usr/lib/python3/dist-packages/pyarmnn")
_MAX_RANK = 5

_RESIZES = {
    Convention("linear", "asymmetric", border="replicate"): ("Bilinear", None),
    Convention("linear", "half_pixel", border="replicate"): ("Bilinear", "m_HalfPixelCenters"),
    Convention("linear", "align_corners", border="replicate"): ("Bilinear", "m_AlignCorners"),
    Convention("nearest", "asymmetric", "floor"): ("NearestNeighbor", None),
    Convention("nearest", "half_pixel", "round_prefer_ceil"): ("NearestNeighbor", "m_HalfPixelCenters"),
    Convention("nearest", "align_corners", "round_prefer_ceil"): ("NearestNeighbor", "m_AlignCorners"),
}
_LAYERS = {
    "sum": "Addition",
    "sub": "Subtraction",
    "prod": "Multiplication",
    "div": "Division",
    "min": "Minimum",
    "max": "Maximum",
    "prelu": "Prelu",
}
_PLAIN_TYPES = {"float32": "Float32", "float16": "Float16", "int32": "Signed32"}
_QUANTIZED_TYPES = {"uint8": "QAsymmU8", "int8": "QAsymmS8", "int16": "QSymmS16"}
_IDENTITY: Quant = {"scale": 1.0, "zero_point": 0}


class ArmNN(Adapter):
    install = "make backends"
    modules = ("pyarmnn",)

    def command(self) -> Sequence[str]:
        if self.python in (None, _DEBIAN_PYTHON) and not _DEBIAN_PACKAGE.is_dir():
            raise NotInstalled("Debian's python3-pyarmnn is not installed")
        self.python = self.python or _DEBIAN_PYTHON
        return super().command()

    def prelude(self) -> str:
        return worker_source(__package__, "worker_prelude.py")

    def probe(self) -> str:
        return worker_source(__package__, "worker_probe.py")

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        require_one_type(spec, RESIZE_KEYS)
        [tensor], planes, axes = spec["inputs"], Planes(spec, 2), sorted(spec["axes"])
        if len(tensor["shape"]) != 4 or axes[0] < 2:
            raise Unsupported("resizes the height and width of 4-D tensors")
        found = next((call for convention, call in _RESIZES.items() if planes.means(convention)), None)
        if not found or (spec["antialias"] and planes.shrinks):
            raise planes.declined()
        if spec["dtype"] == "int32":
            raise Unsupported("its Resize layer has no int32")
        lengths = dict(zip(axes, planes.require_size()[-len(axes) :], strict=True))
        shape = [lengths.get(axis, length) for axis, length in enumerate(tensor["shape"])]
        method, flag = found
        settings = {
            "m_Method": f"ann.ResizeMethod_{method}",
            "m_DataLayout": f"ann.DataLayout_{spec['layout']}",
            "m_TargetHeight": shape[2],
            "m_TargetWidth": shape[3],
        }
        if flag:
            settings[flag] = True
        # It has no plain 8-bit or 16-bit type; codes with scale 1 and no offset are the same numbers.
        plain = _IDENTITY if spec["dtype"] in _QUANTIZED_TYPES else None
        yield _call(
            "Resize",
            inputs,
            [_tensor_info(inputs[0].shape, spec["dtype"], tensor.get("quant", plain))],
            _tensor_info(layout_shape(shape, spec["layout"]), spec["dtype"], spec.get("output_quant", plain)),
            [tensor.get("constant", False)],
            settings,
        )

    def eltwise(self, spec: EltwiseSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        operation, dtype = spec["operation"], spec["dtype"]
        if operation not in _LAYERS:
            raise Unsupported(f"pyarmnn has no layer for {operation} whose output it can return")
        require_one_type(spec, eager.KEYS)
        eager.require_broadcast(spec)
        if len(inputs) > 2 or eager.weights(spec) or "activation" in spec:
            raise Unsupported("its layers take two inputs, and no weights or activation")
        if spec["overflow"] == "saturate" or spec["nan"] == "ignore":
            raise Unsupported("has no choice of overflow or NaN rule")
        if (operation, dtype) == ("prelu", "int32"):
            raise Unsupported("its Prelu layer has no int32")
        shape = np.broadcast_shapes(*(x.shape for x in inputs))
        if not 1 <= len(shape) <= _MAX_RANK:
            raise Unsupported(f"a tensor has 1 to {_MAX_RANK} axes")
        # Its layers broadcast between tensors of one rank.
        infos = [
            _tensor_info((1,) * (len(shape) - x.ndim) + x.shape, dtype, tensor.get("quant"))
            for x, tensor in zip(inputs, spec["inputs"], strict=True)
        ]
        constant = [tensor.get("constant", False) for tensor in spec["inputs"]]
        output = _tensor_info(shape, dtype, spec.get("output_quant"))
        yield _call(_LAYERS[operation], inputs, infos, output, constant, {})


def _tensor_info(shape: Sequence[int], dtype: str, quant: Quant | None) -> str:
    name = (_QUANTIZED_TYPES if quant else _PLAIN_TYPES).get(dtype)
    if not name:
        raise Unsupported(f"has no plain {dtype}")
    if quant and dtype == "int16" and quant["zero_point"]:
        raise Unsupported("its 16-bit quantization has no zero point")
    quantization = f", {float(quant['scale'])}, {quant['zero_point']}" if quant else ""
    return f"ann.TensorInfo(ann.TensorShape({tuple(shape)}), ann.DataType_{name}{quantization})"


def _call(
    layer: str,
    inputs: Sequence[Array],
    infos: Sequence[str],
    output: str,
    constant: Sequence[bool],
    settings: Mapping[str, object],
) -> Call:
    """A network of one layer. `infos` and `output` are the sources of its tensors' `TensorInfo`."""
    lines, fed, data = ["network = ann.INetwork()"], [], {}
    for position, x in enumerate(inputs):
        lines.append(f"info{position} = {infos[position]}")
        if constant[position]:
            data[f"bytes{position}"] = x.tobytes()
            values = f"np.frombuffer(bytes{position}, np.{x.dtype})"
            source = f"AddConstantLayer(ann.ConstTensor(info{position}, {values}))"
        else:
            source = f"AddInputLayer({position})"
            fed.append(f"({position}, ann.ConstTensor(info{position}, x{position}))")
        lines.append(f"source{position} = connect(network.{source}, [], info{position})")
    if settings:
        lines += [f"descriptor = ann.{layer}Descriptor()"]
        lines += [f"descriptor.{key} = {value}" for key, value in settings.items()]
    sources = ", ".join(f"source{position}" for position in range(len(inputs)))
    argument = "descriptor" if settings else ""
    lines += [
        f"output_info = {output}",
        f"layer = connect(network.Add{layer}Layer({argument}), [{sources}], output_info)",
        "runtime, network_id = load(network, layer)",
    ]
    shown = ", ".join(f"{key}={value}" for key, value in settings.items())
    return Call(
        layer,
        build="\n".join(lines),
        feed=f"feeds = [{', '.join(fed)}]\noutputs = ann.make_output_tensors([(0, output_info)])",
        run="runtime.EnqueueWorkload(network_id, feeds, outputs)",
        fetch="[y] = ann.workload_tensors_to_ndarray(outputs)",
        data=data,
        shown=f"Add{layer}Layer({shown}): {', '.join(infos)} -> {output}".replace("ann.", ""),
    )


ADAPTER = ArmNN

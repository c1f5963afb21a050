"""ONNX Runtime, on its CPU provider or on any other execution provider."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from conformance.api import Spec, Unsupported
from conformance.backends.adapter import Adapter
from conformance.core.call import Call
from conformance.core.errors import UserError
from conformance.core.tensors import Array
from conformance.formats.onnx.writing import models

_SUFFIX = "executionprovider"
# Each session starts and joins its own threads, which takes longer than a smaller model does.
_THREADED_ELEMENTS = 2**12

_PRELUDE = """
import os
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort

ort.set_default_logger_severity(4)

def session_options(threads):
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "{spinning:d}")
    return options
"""
_ON_CPU = """
provider = "CPUExecutionProvider"

def load(model, threads=0):
    return ort.InferenceSession(model, session_options(threads), [provider])
"""
# Left alone, ONNX Runtime turns to the CPU when the provider does not load, when it takes only some
# nodes, when it fails, and to fold constants. Each of those is switched off or checked.
_ON_PROVIDER = """
from onnxruntime.datasets import get_example

available = ort.get_available_providers()
provider = next((name for name in available if name.lower() == {wanted!r}), None)
if provider is None:
    raise Unsupported("this build has only " + ", ".join(available) + "; install one with the provider")
providers = [(provider, {provider_options!r})]
trial = ort.InferenceSession(get_example("sigmoid.onnx"), session_options(1), providers, enable_fallback=0)
if provider not in trial.get_providers():
    raise Unsupported(provider + " does not load on this machine")

def load(model, threads=0):
    options = session_options(threads)
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    session = ort.InferenceSession(
        model, options, providers, enable_fallback=0, disabled_optimizers=["ConstantFolding"]
    )
    session.disable_fallback()  # Older versions ignore enable_fallback.
    return session
"""


class OnnxRuntime(Adapter):
    install = "pip install onnxruntime"
    modules = ("onnxruntime",)
    accepts = None
    declined_by = ("NotImplemented",)
    refusals = (
        "fallback to CPU EP has been explicitly disabled",
        "Current official support for domain ai.onnx is till opset",
        "Unsupported model IR version",
        "'Linear' mode only support",
        "'Cubic' mode only support",
    )

    def __init__(self, options: Mapping[str, Any], python: str | None = None) -> None:
        super().__init__(options, python)
        self.provider_options = {key: str(value) for key, value in options.items()}
        self.provider = self.provider_options.pop("provider", "cpu").lower().removesuffix(_SUFFIX)
        if self.provider == "cpu" and self.provider_options:
            unknown = ", ".join(self.provider_options)
            raise UserError(f"onnxruntime: unknown option {unknown}; provider options need provider=")

    def prelude(self) -> str:
        prelude = _PRELUDE.format(spinning=self.timed)
        if self.provider == "cpu":
            return prelude + _ON_CPU
        wanted = self.provider + _SUFFIX
        return prelude + _ON_PROVIDER.format(wanted=wanted, provider_options=self.provider_options)

    def probe(self) -> str:
        return "about = {'version': ort.__version__, 'device': provider}"

    def calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        stated_types = {spec["dtype"], spec.get("output_dtype"), *(x.get("dtype") for x in spec["inputs"])}
        if "bfloat16" in stated_types:
            raise Unsupported("InferenceSession.run takes no bfloat16 array")
        return [
            model.call(
                build=f"session = load(model{', threads=1' * (model.elements < _THREADED_ELEMENTS)})",
                feed=f"feeds = {model.feeds_source}",
                run="[y] = session.run(None, feeds)",
            )
            for model in models(spec, inputs)
        ]


ADAPTER = OnnxRuntime

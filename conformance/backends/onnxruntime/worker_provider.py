"""Loads a model on any other provider, and on that one alone.

Left alone, ONNX Runtime turns to the CPU when the provider does not load, when it takes only some nodes,
when it fails, and to fold constants. Each of those is switched off or checked.
"""

from typing import TYPE_CHECKING

from onnxruntime.datasets import get_example

if TYPE_CHECKING:
    import onnxruntime as ort

    from conformance.api import Unsupported
    from conformance.backends.onnxruntime.worker_prelude import session_options

    # The adapter sets these before this text.
    wanted_provider = ""
    provider_options: dict[str, str] = {}

available = ort.get_available_providers()
provider = next((name for name in available if name.lower() == wanted_provider), None)
if provider is None:
    raise Unsupported(f"this build has only {', '.join(available)}; install one with the provider")
providers = [(provider, provider_options)]
trial = ort.InferenceSession(get_example("sigmoid.onnx"), session_options(1), providers, enable_fallback=0)
if provider not in trial.get_providers():
    raise Unsupported(f"{provider} does not load on this machine")


def load(model: bytes, threads: int = 0) -> ort.InferenceSession:
    options = session_options(threads)
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    session = ort.InferenceSession(
        model, options, providers, enable_fallback=0, disabled_optimizers=["ConstantFolding"]
    )
    session.disable_fallback()  # Older versions ignore enable_fallback.
    return session

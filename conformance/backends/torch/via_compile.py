"""The eager call through torch.compile, with its default compiler, Inductor."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from platformdirs import user_cache_path

from conformance.api import Spec
from conformance.backends._paths.adapter import SUBSET_OPTION, Compiler
from conformance.backends.adapter import worker_source
from conformance.backends.torch.paths import TORCH, unquantized
from conformance.core.call import Call
from conformance.core.tensors import Array


class TorchViaCompile(Compiler):
    framework = TORCH
    install, modules = TORCH.adapter.install, TORCH.adapter.modules
    declined_by, refusals = TORCH.adapter.declined_by, TORCH.adapter.refusals
    accepts: ClassVar[Mapping[str, str]] = SUBSET_OPTION
    takes_views = True
    # A worker's first call also compiles Inductor's headers.
    extra_seconds = 240
    # Each call costs a run of the C++ compiler. So these are the cases in which a rewritten formula shows:
    # special values, signs, Python numbers, views, and each mode of resizing with awkward lengths.
    cases_per_kind = 0
    named_cases = (
        "decimal-divisors",
        "special-pairs/*/float32",
        "float-arithmetic/mod/float32/nchw",
        "signs-of-division/*",
        "integer-landmarks/*/int64",
        "uint8-sum-wraps",
        "python-number/*",
        "python-float/mod/*/float16",
        "python-float/*div/right/float32",
        "view-kinds/every-other/*",
        "geometry/*/up-and-down/nchw",
        "geometry/linear*/to-one/nhwc",
        "scale/*/scale:2.15x2.1/nchw",
        "scale-keeps-length",
        "type/linear/*/up",
        "resized-view/transposed/*",
    )

    def environment(self) -> Mapping[str, str]:
        return {
            **super().environment(),
            "TORCHINDUCTOR_CACHE_DIR": str(user_cache_path("conformance") / "inductor"),
            # A call is one kernel, which a pool of compiling processes would not speed up.
            "TORCHINDUCTOR_COMPILE_THREADS": "1",
        }

    def converter_source(self) -> str:
        return worker_source(__package__, "worker_via_compile.py")

    def probe(self) -> str:
        return "\n".join([super().probe(), worker_source(__package__, "worker_via_compile_probe.py")])

    def eager_calls(self, spec: Spec, inputs: Sequence[Array]) -> Iterable[Call]:
        return unquantized(super().eager_calls(spec, inputs))


ADAPTER = TorchViaCompile

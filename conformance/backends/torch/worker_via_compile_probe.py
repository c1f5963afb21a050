"""Names the C++ compiler that Inductor finds. Without one, or with torch.compile off, the path is absent."""

import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING

from torch._inductor.cpp_builder import get_compiler_version_info, get_cpp_compiler
from torch._inductor.exc import InvalidCxxCompiler

if TYPE_CHECKING:
    import torch

    from conformance.api import Unsupported

    about: dict[str, str] = {}

try:
    about["converter"] = get_compiler_version_info(get_cpp_compiler()).split("_")[0]
except InvalidCxxCompiler as error:
    raise Unsupported("not installed: a C++ compiler; install g++, or name another in CXX") from error
if not Path(sysconfig.get_path("include"), "Python.h").is_file():
    raise Unsupported("not installed: Python's C headers, which Debian has in python3-dev")
if torch.compile(lambda x: torch.compiler.is_compiling(), backend="eager")(torch.ones(1)) is not True:
    raise Unsupported("torch.compile is turned off, as by TORCH_COMPILE_DISABLE or TORCHDYNAMO_DISABLE")

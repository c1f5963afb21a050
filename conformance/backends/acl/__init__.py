"""Arm Compute Library's NEScale under qemu. drivers/acl/driver.cpp turns a case into the call."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar

from conformance.backends.adapter import Adapter, NotInstalled
from conformance.core.call import Call
from conformance.core.tensors import Array
from conformance.reference.resize.spec import ResizeSpec

_INSTALLED = Path(sys.prefix, "share", "conformance", "acl")


class ComputeLibrary(Adapter):
    install = "make backends"
    speaks_python = False
    accepts: ClassVar = {"dir": "the folder that drivers/acl/build filled"}

    def command(self) -> Sequence[str]:
        folder = Path(str(self.options.get("dir", _INSTALLED))).expanduser().absolute()
        if not (folder / "driver").is_file():
            raise NotInstalled(f"no driver in {folder}")
        if not shutil.which("qemu-aarch64"):
            raise NotInstalled("qemu-aarch64 is not installed")
        return ["qemu-aarch64", "-L", str(folder), str(folder / "driver")]

    def resize(self, spec: ResizeSpec, inputs: Sequence[Array]) -> Iterable[Call]:
        yield Call("NEScale", shown="NEScale::run()")


ADAPTER = ComputeLibrary

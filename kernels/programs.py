"""Builds each variant of a kernel once. pyopencl, or the driver, keeps the binaries on disk."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyopencl as cl

Argument = cl.Buffer | int | float
"""A Python int is passed as an OpenCL int, and a float as a float."""

Defines = tuple[tuple[str, int | str], ...]
SCALAR_TYPES: dict[type, np.dtype[np.generic]] = {int: np.dtype(np.int32), float: np.dtype(np.float32)}


class Variant(NamedTuple):
    """A kernel, the files that hold it, and the macros that specialise it."""

    kernel: str
    files: tuple[str, ...]
    defines: Defines = ()

    def source(self) -> str:
        macros = "".join(f"#define {name} {value}\n" for name, value in self.defines)
        folder = Path(__file__).parent
        return macros + "".join(f'#line 1 "{file}"\n{(folder / file).read_text()}' for file in self.files)


class Programs:
    def __init__(self, context: cl.Context) -> None:
        self._context = context
        # A simulator claims to be every type of device.
        real_cpu = context.devices[0].type == cl.device_type.CPU
        self.preamble = "#define REAL_CPU\n" * real_cpu
        self._programs: dict[tuple[tuple[str, ...], Defines], cl.Program] = {}
        self._kernels: dict[Variant, cl.Kernel] = {}

    def kernel(self, variant: Variant, arguments: Sequence[Argument]) -> cl.Kernel:
        """The built kernel, ready to take arguments of the same types as these."""
        if variant not in self._kernels:
            kernel = cl.Kernel(self._program(variant), variant.kernel)
            kernel.set_scalar_arg_dtypes([SCALAR_TYPES.get(type(argument)) for argument in arguments])
            self._kernels[variant] = kernel
        return self._kernels[variant]

    def _program(self, variant: Variant) -> cl.Program:
        key = variant.files, variant.defines
        if key not in self._programs:
            with warnings.catch_warnings():
                # Intel's compiler logs its successes too.
                warnings.simplefilter("ignore", cl.CompilerWarning)
                self._programs[key] = cl.Program(self._context, self.preamble + variant.source()).build(
                    ["-cl-std=CL1.2", "-w"]
                )
        return self._programs[key]

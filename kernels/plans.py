"""A case made ready on a device: its buffers, its tables and its launches."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from .devices import Device
from .elements import FLOAT64, Array, Element
from .programs import Argument, Variant

Spec = Mapping[str, Any]
"""A case as plain data: see docs/backends/plug-ins.md."""

GROUP = 64
"""Work items per group in scalar kernels. It is fixed because PoCL compiles anew for each group size."""

SLACK = 512
"""Bytes after every tensor. Vector loads may run into them, and no lane loaded from there is used."""


class NeedsDoubles(Exception):
    """The case has float64 and the device does not."""


@dataclass(frozen=True)
class Tensor:
    """Dense elements on the device, with the shape in storage order."""

    buffer: cl.Buffer
    element: Element
    shape: tuple[int, ...]
    start: int = 0
    """The first element's index in the buffer."""

    @property
    def count(self) -> int:
        return math.prod(self.shape)


class Launch(NamedTuple):
    variant: Variant
    kernel: cl.Kernel
    items: tuple[int]
    group: tuple[int]
    arguments: tuple[Argument, ...]


def storage_order(rank: int, layout: str) -> list[int]:
    """The channels-first axes in the order that `layout` stores them."""
    return [0, *range(2, rank), 1] if layout == "NHWC" and rank > 2 else list(range(rank))


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


class Plan:
    """Call `upload`, `run` and `download`, each as often as needed. The other methods build the plan."""

    output: Tensor

    def __init__(self, device: Device) -> None:
        self.device = device
        self.inputs: list[Tensor] = []
        self.launches: list[Launch] = []

    def upload(self, arrays: Sequence[Array]) -> None:
        """Copies the inputs, in the case's layout, to the device."""
        for tensor, array in zip(self.inputs, arrays, strict=True):
            if (array.size, array.itemsize) != (tensor.count, tensor.element.size):
                raise ValueError(
                    f"planned for {tensor.element.name} {tensor.shape}, got {array.dtype} {array.shape}"
                )
            bits = np.ascontiguousarray(array).view(tensor.element.host)
            cl.enqueue_copy(self.device.queue, tensor.buffer, bits, dst_offset=tensor.start * array.itemsize)

    def run(self) -> None:
        """Computes the output on the device, and waits for it."""
        queue = self.device.queue
        for _, kernel, items, group, arguments in self.launches:
            kernel(queue, items, group, *arguments)
        queue.finish()

    def download(self) -> Array:
        """The output, in the case's layout. bfloat16 comes as its bits, in uint16."""
        array = np.empty(self.output.shape, self.output.element.host)
        cl.enqueue_copy(self.device.queue, array, self.output.buffer)
        return array

    def tensors(self, described: Sequence[tuple[Element, Sequence[int]]]) -> list[Tensor]:
        """New tensors in one buffer, so that a kernel can take any number of them."""
        if not self.device.doubles and any(element is FLOAT64 for element, _ in described):
            raise NeedsDoubles(f"{self.device.name} has no float64 (cl_khr_fp64)")
        sizes = [math.prod(shape) * element.size for element, shape in described]
        spans = [ceil_div(size, SLACK) * SLACK + SLACK for size in sizes]
        buffer = cl.Buffer(self.device.context, cl.mem_flags.READ_WRITE, sum(spans))
        tensors, start = [], 0
        for (element, shape), size, span in zip(described, sizes, spans, strict=True):
            tensors.append(Tensor(buffer, element, tuple(shape), start // element.size))
            # All ones is NaN in every float type, so a lane that leaks from the slack fails its case.
            cl.enqueue_fill_buffer(self.device.queue, buffer, b"\xff", start + size, span - size)
            start += span
        return tensors

    def tensor(self, element: Element, shape: Sequence[int]) -> Tensor:
        return self.tensors([(element, shape)])[0]

    def table(self, values: Any, dtype: Any) -> cl.Buffer:
        flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(self.device.context, flags, hostbuf=np.ascontiguousarray(values, dtype))

    def launch(
        self,
        kernel: str,
        files: tuple[str, ...],
        defines: Mapping[str, int | str],
        items: int,
        *arguments: Argument,
    ) -> None:
        """Adds a launch. The kernel gets `items` as its first argument, as the last group may have more."""
        variant = Variant(kernel, ("vectors.cl", *files), tuple(defines.items()))
        group = GROUP if defines["LANES"] == 1 else 1
        arguments = (items, *arguments)
        built = self.device.programs.kernel(variant, arguments)
        self.launches.append(Launch(variant, built, (ceil_div(items, group) * group,), (group,), arguments))

    def share(self, total: int, least: int) -> int:
        """How many of `total` units one CPU work item takes: enough items to balance the cores, none tiny."""
        return max(least, ceil_div(total, 4 * self.device.cores), 1)

"""A case made ready on a device: its buffers, its tables and its launches."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl

from .devices import Device
from .elements import FLOAT64, Array, Element
from .programs import Argument, Variant

Spec = Mapping[str, Any]
"""A case as plain data: see docs/backends/plug-ins.md."""

GROUP = 64
"""Work items per group in scalar kernels, where the device allows as many. It does not follow the tensor's
size, because PoCL compiles anew for each group size."""

SPECIALISE_ABOVE = 2**16
ITEMS_PER_CORE = 4

SLACK = 512
"""Bytes after every tensor. Vector loads may run into them, and no lane loaded from there is used."""

POISON = 0xFF
"""What memory holds until it is written. It is NaN in every float type, so a stray read fails its case."""

_SERIALS = count()


class NeedsDoubles(Exception):
    """The case has float64, or scales that float32 cannot compute with, and the device has no float64."""


class TooLarge(Exception):
    """The case needs more memory than the device has, or than it gives in one piece."""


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
    serial: int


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
        self._allocated = 0

    def upload(self, arrays: Sequence[Array]) -> None:
        """Copies the inputs, in the case's layout, to the device."""
        planned = [(tensor.count, tensor.element.size) for tensor in self.inputs]
        if [(array.size, array.itemsize) for array in arrays] != planned:
            raise ValueError("the inputs' sizes or types are not those that the plan was made for")
        if not arrays:
            return
        buffer, flags = self.inputs[0].buffer, cl.map_flags.WRITE_INVALIDATE_REGION
        # pyopencl's stubs leave out the event that it returns with the array.
        mapping: Any = cl.enqueue_map_buffer(
            self.device.queue, buffer, flags, 0, (buffer.size,), np.dtype("u1")
        )
        mapped = mapping[0]
        with mapped.base:
            starts = [tensor.start * tensor.element.size for tensor in self.inputs]
            for start, end, array in zip(starts, [*starts[1:], None], arrays, strict=True):
                mapped[start : start + array.nbytes] = array.ravel().view(np.uint8)
                mapped[start + array.nbytes : end] = POISON

    def run(self) -> None:
        """Computes the output on the device, and waits for it."""
        queue, bound = self.device.queue, self.device.bound
        for _, kernel, items, group, arguments, serial in self.launches:
            # Plans share kernels, and setting the arguments takes as long as a small launch.
            if bound.get(id(kernel)) != serial:
                kernel.set_args(*arguments)
                bound[id(kernel)] = serial
            cl.enqueue_nd_range_kernel(queue, kernel, items, group)
        queue.finish()

    def download(self) -> Array:
        """The output, in the case's layout. bfloat16 comes as its bits, in uint16."""
        array = np.empty(self.output.shape, self.output.element.host)
        cl.enqueue_copy(self.device.queue, array, self.output.buffer)
        return array

    def tensors(self, described: Sequence[tuple[Element, Sequence[int]]]) -> list[Tensor]:
        """New tensors in one buffer, so that a kernel can take any number of them."""
        if not self.device.doubles and any(element is FLOAT64 for element, _ in described):
            raise NeedsDoubles(f"needs float64 (cl_khr_fp64), which {self.device.name} does not have")
        spans = [
            (ceil_div(math.prod(shape) * element.size, SLACK) + 1) * SLACK for element, shape in described
        ]
        self._reserve(sum(spans))
        poisoned = np.full(sum(spans), POISON, np.uint8)
        buffer = cl.Buffer(self.device.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=poisoned)
        return [
            Tensor(buffer, element, tuple(shape), start // element.size)
            for (element, shape), start in zip(described, accumulate([0, *spans]), strict=False)
        ]

    def tensor(self, element: Element, shape: Sequence[int]) -> Tensor:
        return self.tensors([(element, shape)])[0]

    def table(self, values: Any, dtype: Any) -> cl.Buffer:
        flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
        array = np.ascontiguousarray(values, dtype)
        self._reserve(array.nbytes)
        return cl.Buffer(self.device.context, flags, hostbuf=array)

    def _reserve(self, size: int) -> None:
        """Asked before each allocation, since a driver may not refuse one until a kernel runs."""
        device = self.device
        if size > device.largest_buffer:
            limit = f"{device.name} allocates at most {device.largest_buffer:,}"
            raise TooLarge(f"needs a buffer of {size:,} bytes, and {limit}")
        self._allocated += size
        if self._allocated > device.memory:
            raise TooLarge(f"needs more than the {device.memory:,} bytes of memory that {device.name} has")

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
        arguments = (items, *arguments)
        built = self.device.programs.kernel(variant, arguments)
        group = min(GROUP, self.device.largest_group(built)) if defines["LANES"] == 1 else 1
        self.launches.append(
            Launch(variant, built, (ceil_div(items, group) * group,), (group,), arguments, next(_SERIALS))
        )

    def specialises(self, elements: int) -> bool:
        """Whether a kernel is worth a build of its own, with its run-time switches made constant."""
        return elements > SPECIALISE_ABOVE

    def share(self, total: int, least: int) -> int:
        """How many of `total` units one CPU work item takes: enough items to balance the cores, none tiny."""
        return max(least, ceil_div(total, ITEMS_PER_CORE * self.device.cores), 1)

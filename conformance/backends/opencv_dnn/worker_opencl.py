"""Puts a net on OpenCL, and proves that OpenCL did the work.

No OpenCV call tells whether a kernel ran: net.dump() and useOpenCL() only repeat what was asked for. So the
launches are counted where every driver takes them, in the dispatch table that cl_khr_icd puts first in each
object. If a driver's queues used another table, nothing would be counted, and nothing would pass.
"""

import ctypes
import mmap
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import os

    import cv2

    from conformance.api import Unsupported

if not cv2.__version__.startswith("4."):
    raise Unsupported("only OpenCV 4 has an OpenCL target for DNN; `make backends` puts one in .venv-opencv4")
try:
    loader = ctypes.CDLL("libOpenCL.so.1")
except OSError as error:
    raise Unsupported("cannot load libOpenCL.so.1; to get it: apt-get install ocl-icd-libopencl1") from error
if not (cv2.ocl.haveOpenCL() and cv2.ocl.useOpenCL()):
    raise Unsupported(
        f"OpenCV finds no OpenCL device {os.environ['OPENCV_OPENCL_DEVICE']}; "
        "to get one: your GPU's OpenCL driver, or apt-get install libpocl2 and driver=libpocl.so.2"
    )
device_name = f"OpenCL: {cv2.ocl.Device.getDefault().name()}"

ENQUEUE_ND_RANGE_KERNEL, KERNEL_FUNCTION_NAME = 59, 0x1190
OWN_KERNELS = {"prior_box", "op_sum4"}  # Not those that copy an input or apply an activation.
pointer = ctypes.c_void_p
Enqueue = ctypes.CFUNCTYPE(
    ctypes.c_int, pointer, pointer, ctypes.c_uint, pointer, pointer, pointer, ctypes.c_uint, pointer, pointer
)
launched: list[str] = []
watchers: dict[int, Any] = {}  # A callback must outlive the table that points to it.


def watch_launches(slot: int) -> None:
    enqueue = Enqueue(ctypes.c_size_t.from_address(slot).value)

    def record(queue: int, kernel: int, *arguments: Any) -> int:
        name = ctypes.create_string_buffer(256)
        loader.clGetKernelInfo(pointer(kernel), KERNEL_FUNCTION_NAME, ctypes.c_size_t(256), name, None)
        status: int = enqueue(queue, kernel, *arguments)
        if status == 0:
            launched.append(name.value.decode())
        return status

    watchers[slot] = Enqueue(record)
    page = pointer(slot - slot % mmap.PAGESIZE)
    if ctypes.CDLL(None).mprotect(page, ctypes.c_size_t(1), mmap.PROT_READ | mmap.PROT_WRITE) == 0:
        pointer.from_address(slot).value = ctypes.cast(watchers[slot], pointer).value


platforms = (pointer * 64)()
loader.clGetPlatformIDs(len(platforms), platforms, None)
for table in {ctypes.c_size_t.from_address(platform).value for platform in platforms if platform}:
    watch_launches(table + ENQUEUE_ND_RANGE_KERNEL * ctypes.sizeof(pointer))


def placed(net: cv2.dnn.Net) -> cv2.dnn.Net:
    net.setPreferableBackend(cv2.dnn.DNN_BACKEND_OPENCV)
    net.setPreferableTarget(cv2.dnn.DNN_TARGET_OPENCL)
    return net


def require_target(net: cv2.dnn.Net) -> None:
    if OWN_KERNELS.isdisjoint(launched):
        raise Unsupported("OpenCV launched no OpenCL kernel for the op: it fell back to the CPU")

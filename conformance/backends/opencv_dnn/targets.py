"""Source that puts a net on a target, and proves that the target did the work.

OpenCV runs a layer on the CPU, and says nothing, whenever the target has no code for it. Each source defines
`placed(net)` and `device`; those of the accelerators also `require_target(net)`.
"""

CPU = """
device = "CPU"

def placed(net):
    net.setPreferableBackend(cv2.dnn.DNN_BACKEND_OPENCV)
    net.setPreferableTarget(cv2.dnn.DNN_TARGET_CPU)
    return net
"""

CUDA = """
if cv2.dnn.DNN_TARGET_CUDA not in cv2.dnn.getAvailableTargets(cv2.dnn.DNN_BACKEND_CUDA):
    raise Unsupported("this OpenCV has no CUDA target, or no device for it; the wheels are built without")
device = "CUDA device " + str(cv2.cuda.getDevice())

def placed(net):
    net.setPreferableBackend(cv2.dnn.DNN_BACKEND_CUDA)
    net.setPreferableTarget(cv2.dnn.DNN_TARGET_CUDA)
    return net

def require_target(net):
    layers = net.dump()
    if "CUDA/CUDA" not in layers or "OCV/CPU" in layers:
        raise Unsupported("OpenCV fell back to the CPU")
"""

OPENCL_SETTINGS = """
import os
os.environ["OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES"] = "1"
os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":ALL:")
os.environ.update({!r})
"""

# No OpenCV call tells whether a kernel ran: net.dump() and useOpenCL() only repeat what was asked for. So the
# launches are counted where every driver takes them, in the dispatch table that cl_khr_icd puts first in each
# object. If a driver's queues used another table, nothing would be counted, and nothing would pass.
OPENCL = """
import ctypes, mmap

if not cv2.__version__.startswith("4."):
    raise Unsupported("only OpenCV 4 has an OpenCL target for DNN; `make backends` puts one in .venv-opencv4")
try:
    loader = ctypes.CDLL("libOpenCL.so.1")
except OSError:
    raise Unsupported("cannot load libOpenCL.so.1; to get it: apt-get install ocl-icd-libopencl1")
if not (cv2.ocl.haveOpenCL() and cv2.ocl.useOpenCL()):
    raise Unsupported(
        "OpenCV finds no OpenCL device " + os.environ["OPENCV_OPENCL_DEVICE"]
        + "; to get one: your GPU's OpenCL driver, or apt-get install libpocl2 and driver=libpocl.so.2"
    )
device = "OpenCL: " + cv2.ocl.Device.getDefault().name()

ENQUEUE_ND_RANGE_KERNEL, KERNEL_FUNCTION_NAME = 59, 0x1190
OWN_KERNELS = {"prior_box", "op_sum4"}  # Not those that copy an input or apply an activation.
pointer = ctypes.c_void_p
Enqueue = ctypes.CFUNCTYPE(
    ctypes.c_int, pointer, pointer, ctypes.c_uint, pointer, pointer, pointer, ctypes.c_uint, pointer, pointer
)
launched, watchers = [], {}

def watch_launches(slot):
    enqueue = Enqueue(pointer.from_address(slot).value)

    @Enqueue
    def watcher(queue, kernel, *arguments):
        name = ctypes.create_string_buffer(256)
        loader.clGetKernelInfo(pointer(kernel), KERNEL_FUNCTION_NAME, ctypes.c_size_t(256), name, None)
        status = enqueue(queue, kernel, *arguments)
        if status == 0:
            launched.append(name.value.decode())
        return status

    page = pointer(slot - slot % mmap.PAGESIZE)
    if ctypes.CDLL(None).mprotect(page, ctypes.c_size_t(1), mmap.PROT_READ | mmap.PROT_WRITE) == 0:
        pointer.from_address(slot).value = ctypes.cast(watcher, pointer).value
    watchers[slot] = watcher

platforms = (pointer * 64)()
loader.clGetPlatformIDs(len(platforms), platforms, None)
for table in {pointer.from_address(platform).value for platform in platforms if platform}:
    watch_launches(table + ENQUEUE_ND_RANGE_KERNEL * ctypes.sizeof(pointer))

def placed(net):
    net.setPreferableBackend(cv2.dnn.DNN_BACKEND_OPENCV)
    net.setPreferableTarget(cv2.dnn.DNN_TARGET_OPENCL)
    return net

def require_target(net):
    if OWN_KERNELS.isdisjoint(launched):
        raise Unsupported("OpenCV launched no OpenCL kernel for the op: it fell back to the CPU")
"""

"""The parameters of the layers of Caffe and its forks, and those that OpenCV's layers of those names add.

Each is spelled as the key or the operation of a case that means the same.
"""

from typing import Final

ELTWISE_OPERATIONS = ("prod", "sum", "max")
"""A prototxt gives one in capitals, or by its position here."""
OPENCV_ELTWISE_OPERATIONS = (*ELTWISE_OPERATIONS, "div", "min")

_SIZES: Final = ("min_size", "max_size", "aspect_ratio")
PRIOR_BOX_LISTS: Final = (*_SIZES, "variance")
PRIOR_BOX_FLAGS: Final = ("flip", "clip")
OPENCV_PRIOR_BOX_LISTS: Final = (*_SIZES, "width", "height", "variance")
OPENCV_PRIOR_BOX_FLAGS: Final = (*PRIOR_BOX_FLAGS, "normalized_bbox")

# Each of these is given for both axes by its first name, or for height and width by the other two.
IMAGE_SIZE = ("img_size", "img_h", "img_w")
STEP = ("step", "step_h", "step_w")
OPENCV_OFFSET = ("offset", "offset_h", "offset_w")

INTERP = {"mode": "linear", "coordinates": "align_corners"}
"""What DeepLab's Interp computes. PSPNet and later forks took its code."""
INTERP_FIELDS = ("height", "width", "zoom_factor", "shrink_factor", "pad_beg", "pad_end")
UPSAMPLE = {"mode": "nearest", "coordinates": "asymmetric", "rounding": "floor"}
"""What Upsample computes from one input and `scale` alone, as in the forks for YOLO."""
UNPOOLING_FIELDS = ("scale", "scale_h", "scale_w", "pad_out_h", "pad_out_w", "upsample_h", "upsample_w")
"""The fields of SegNet's Upsample, which has two inputs."""

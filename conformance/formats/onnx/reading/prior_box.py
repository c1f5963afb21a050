"""ONNX has no prior-box op. This reads the custom nodes that OpenVINO and OpenCV define for it."""

from collections.abc import Sequence

from onnx import NodeProto

from conformance.api import Unsupported
from conformance.formats.nodes import Entry
from conformance.formats.onnx.reading.graph import attributes
from conformance.formats.prior_box_dialects import dialect_entry


def prior_box_entry(node: NodeProto, feature: Sequence[int], image: Sequence[int]) -> Entry:
    """`feature` and `image` are the shapes of the node's two inputs."""
    if len(feature) != 4 or len(image) != 4:
        raise Unsupported("its inputs do not have four axes")
    return dialect_entry(node.domain, node.op_type, attributes(node), feature[2:], image[2:])

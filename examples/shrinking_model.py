"""Writes shrink.onnx: a model that shrinks an image with an antialiased resize, as many preprocessors do."""

import onnx

MODEL = """
<ir_version: 9, opset_import: ["": 19]>
shrink (float[1,3,33,47] image) => (float[1,3,12,16] y)
<int64[4] size = {1, 3, 12, 16}, float mean = {0.45}>
{
    small = Resize<mode="linear", antialias=1>(image, , , size)
    y = Sub(small, mean)
}
"""

onnx.save(onnx.parser.parse_model(MODEL), "shrink.onnx")

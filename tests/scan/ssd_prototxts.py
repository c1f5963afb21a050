"""Generates the layers of SSD300 and MobileNet-SSD that decide their prior boxes."""

from itertools import count, pairwise


class Net:
    def __init__(self):
        self.lines = ['input: "data"', "input_shape { dim: 1 dim: 3 dim: 300 dim: 300 }"]
        self.top, self.numbers, self.maps = "data", count(), []

    def layer(self, kind, parameters):
        name = f"{kind.lower()}{next(self.numbers)}"
        self.lines.append(
            f'layer {{ name: "{name}" type: "{kind}" bottom: "{self.top}" top: "{name}" {parameters} }}'
        )
        self.top = name

    def conv(self, kernel, stride=1, pad=0, more=""):
        window = f"kernel_size: {kernel} stride: {stride} pad: {pad} {more}"
        self.layer("Convolution", f"convolution_param {{ num_output: 8 {window} }}")
        self.lines.append(
            f'layer {{ name: "relu_{self.top}" type: "ReLU" bottom: "{self.top}" top: "{self.top}" }}'
        )

    def pool(self, kernel=2, stride=2, pad=0):
        self.layer(
            "Pooling", f"pooling_param {{ pool: MAX kernel_size: {kernel} stride: {stride} pad: {pad} }}"
        )

    def text(self, sizes, ratios, steps):
        for number, (blob, (least, most), own, step) in enumerate(
            zip(self.maps, sizes, ratios, steps, strict=True)
        ):
            fields = [
                f"min_size: {least}.0",
                f"max_size: {most}.0" * bool(most),
                f"step: {step}" * bool(step),
            ]
            fields += [f"aspect_ratio: {ratio}" for ratio in own]
            fields += [
                "flip: true clip: false offset: 0.5",
                *(f"variance: {v}" for v in (0.1, 0.1, 0.2, 0.2)),
            ]
            self.lines.append(
                f'layer {{\n  name: "priors{number}"\n  type: "PriorBox"\n'
                f'  bottom: "{blob}"\n  bottom: "data"\n'
                f'  top: "priors{number}"\n  prior_box_param {{ {" ".join(fields)} }}\n}}'
            )
        return "\n".join(self.lines) + "\n"


def ssd300():
    net = Net()
    for _ in range(3):
        net.conv(3, pad=1)
        net.pool()
    net.layer("Normalize", "norm_param { across_spatial: false }")
    net.maps.append(net.top)
    net.pool()
    net.pool(3, 1, 1)
    net.conv(3, pad=6, more="dilation: 6")
    net.maps.append(net.top)
    for stride, pad in ((2, 1), (2, 1), (1, 0), (1, 0)):
        net.conv(3, stride, pad)
        net.maps.append(net.top)
    sizes = [30, 60, 111, 162, 213, 264, 315]
    return net.text(pairwise(sizes), [[2], *[[2, 3]] * 3, [2], [2]], [8, 16, 32, 64, 100, 300])


def mobilenet_ssd():
    net = Net()
    for depth in range(9):
        net.conv(3, 2, 1, "group: 1 engine: CAFFE")
        net.maps += [net.top] * (depth >= 3)
    sizes = [(60, 0), (105, 150), (150, 195), (195, 240), (240, 285), (285, 300)]
    return net.text(sizes, [[2], *[[2, 3]] * 5], [0] * 6)

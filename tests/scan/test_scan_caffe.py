"""A prototxt's feature maps are worked out through its layers."""

import pytest

from conformance.core.errors import UserError
from tests.needs import installed, on_opencv_4
from tests.scan.real_runs import assert_all_real
from tests.scan.scanned import Scanned
from tests.scan.ssd_prototxts import mobilenet_ssd, ssd300

INPUT = 'layer { type: "Input" top: "data" input_param { shape { dim: [1, 3, 21, 30] } } }\n'
PRIORS = (
    'layer { name: "p" type: "PriorBox" bottom: "map" bottom: "data" prior_box_param { min_size: 9 %s } }\n'
)
AS_IS = 'layer { type: "ReLU" bottom: "data" top: "map" }\n'


def scan(folder, text, shapes=()):
    (folder / "net.prototxt").write_text(text, encoding="utf-8")
    return Scanned(folder / "net.prototxt", shapes)


@pytest.mark.parametrize(
    ("text", "maps", "boxes"),
    [(ssd300(), [38, 19, 10, 5, 3, 1], 8732), (mobilenet_ssd(), [19, 10, 5, 3, 2, 1], 1917)],
    ids=["ssd300", "mobilenet"],
)
def test_published_totals(text, maps, boxes, tmp_path):
    scanned = scan(tmp_path, text)
    assert [case.feature for case in scanned.cases.values()] == [[length] * 2 for length in maps]
    assert sum(case.output_shape()[-1] for case in scanned.cases.values()) == 4 * boxes
    assert scanned.reading.notes == [f"The stated PriorBox layers make {boxes} boxes."]


@pytest.mark.parametrize(
    ("kind", "parameters", "feature"),
    [
        (
            "Convolution",
            "convolution_param { num_output: 1 kernel_h: 1 kernel_w: 5 stride: [2, 3] }",
            [11, 9],
        ),
        ("Deconvolution", "convolution_param { num_output: 1 kernel_size: 4 stride: 2 pad: 1 }", [42, 60]),
        ("Pooling", "pooling_param { kernel_size: 2 stride: 2 }", [11, 15]),
        ("Pooling", "pooling_param { kernel_size: 2 stride: 2 round_mode: FLOOR }", [10, 15]),
        ("Pooling", "pooling_param { kernel_size: 2 stride: 2 pad: 1 }", [11, 16]),
        ("Pooling", "pooling_param < global_pooling: true >", [1, 1]),
        ("Concat", 'bottom: "data" concat_param { axis: -1 }', [21, 60]),
        ("Permute", "permute_param { order: 0 order: 2 order: 3 }", [30, 3]),
        ("Reshape", "reshape_param { shape { dim: [0, 1, -1, 10] } }", [189, 10]),
        ("Slice", 'top: "rest" slice_param { axis: 2 slice_point: 5 }', [5, 30]),
    ],
)
def test_layer_shapes(kind, parameters, feature, tmp_path):
    layer = f'layer {{ type: "{kind}" bottom: "data" top: "map" {parameters} }}\n'
    assert scan(tmp_path, INPUT + layer + PRIORS % "").only.feature == feature


def test_the_oldest_spelling(tmp_path):
    text = 'input: "data" input_dim: 1 input_dim: 3 input_dim: 8 input_dim: 6\n'
    text += "layers { name: 'e' type: ELTWISE bottom: 'data' bottom: 'data' "
    text += "eltwise_param { coeff: 1 coeff: -.5f } }"
    case = scan(tmp_path, text).only
    assert (case.operation, case.coeff, case.output_shape()) == ("sum", [1, -0.5], (1, 3, 8, 6))


def test_parameters_and_their_defaults(tmp_path):
    plain = scan(tmp_path, INPUT + AS_IS + PRIORS % "").only
    assert (plain.image, plain.flip, plain.clip, plain.variance, plain.step) == (
        [21, 30],
        True,
        False,
        [0.1],
        None,
    )
    own = scan(
        tmp_path, INPUT + AS_IS + PRIORS % "img_h: 5 img_w: 6 step_h: 2 step_w: 3 flip: false offset: 0"
    ).only
    assert (own.image, own.step, own.flip, own.offset_h) == ([5, 6], [2, 3], False, [0])


def test_the_shape_option_replaces_or_supplies_the_inputs(tmp_path):
    assert scan(tmp_path, INPUT + AS_IS + PRIORS % "", ["data=1x3x8x9"]).only.feature == [8, 9]
    training = 'layer { type: "AnnotatedData" top: "data" top: "label" %s }\n'
    warped = training % "transform_param { resize_param { height: 12 width: 13 } }"
    assert scan(tmp_path, warped + AS_IS + PRIORS % "").only.feature == [12, 13]
    with pytest.raises(UserError, match="--shape data="):
        scan(tmp_path, training % "" + AS_IS + PRIORS % "")


@pytest.mark.parametrize(
    ("layer", "fields", "reason"),
    [
        ('layer { name: "up" type: "Upsample" bottom: "data" top: "map" }', "", "not known after layer up"),
        (
            'layer { type: "Pooling" bottom: "data" top: "map" pooling_param { same: true } }',
            "",
            "unknown field same",
        ),
        (AS_IS, "densities: 2", "unknown field densities"),
        (AS_IS, "step: 2 step_h: 3", "either step"),
        (AS_IS, "variance: [0.1, 0.2]", "one value or four"),
        (AS_IS, "clip: true clip: false", "given 2 times"),
        ("", "", "no earlier layer or input is named map"),
    ],
)
def test_a_layer_that_no_case_states_is_listed_with_why(layer, fields, reason, tmp_path):
    assert reason in scan(tmp_path, INPUT + layer + PRIORS % fields).reasons["p"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (INPUT + "layer {\n name 'x' }", r"net.prototxt:3: .*expected a colon"),
        (INPUT + "layer { dim: 1,5 }", r"net.prototxt:2: "),
        (INPUT + "layer {", "ends before a closing }"),
        ("a {" * 100, "nested deeper"),
        ("base_lr: 0.1", "not a Caffe network"),
    ],
)
def test_bad_text_is_reported_by_line(text, message, tmp_path):
    with pytest.raises(UserError, match=message):
        scan(tmp_path, text)


def test_text_saved_on_windows(tmp_path):
    assert len(scan(tmp_path, "\ufeff# réseau\n" + ssd300().replace("\n", "\r\n")).cases) == 6


def resizing(kind, fields, further=""):
    parameters = f"{kind.lower()}_param {{ {fields} }}"
    return f'{INPUT}layer {{ name: "up" type: "{kind}" bottom: "data" {further} top: "map" {parameters} }}\n'


@pytest.mark.parametrize(
    ("kind", "fields", "further", "mode", "size"),
    [
        ("Interp", "zoom_factor: 8", "", "linear", [161, 233]),
        ("Interp", "shrink_factor: 4", "", "linear", [6, 8]),
        ("Interp", "shrink_factor: 4 zoom_factor: 3 pad_beg: 0", "", "linear", [16, 22]),
        ("Interp", "height: 60 width: 7", "", "linear", [60, 7]),
        ("Interp", "", 'bottom: "data"', "linear", [21, 30]),
        ("Upsample", "scale: 2", "", "nearest", [42, 60]),
    ],
)
def test_resizes_on_which_the_forks_agree(kind, fields, further, mode, size, tmp_path):
    cases = scan(tmp_path, resizing(kind, fields, further) + PRIORS % "").cases
    assert (cases["up"].mode, cases["up"].size, cases["p"].feature) == (mode, size, size)
    assert cases["up"].coordinates == {"linear": "align_corners", "nearest": "asymmetric"}[mode]


@pytest.mark.parametrize(
    ("kind", "fields", "further", "reason", "size"),
    [
        ("Interp", "zoom_factor: 2 height: 5 width: 5", "", "forks disagree unless", None),
        ("Interp", "zoom_factor: 2 type: NEAREST", "", "unknown field type", None),
        ("Interp", "zoom_factor: 2.5", "", "needs a positive whole number", None),
        ("Interp", "shrink_factor: 2 pad_end: -1", "", "it crops", [10, 15]),
        ("Upsample", "scale: 1 stride: 2", "", "forks disagree on stride", None),
        ("Upsample", "scale: 2 pad_out_h: true", 'bottom: "data"', "in SegNet it is a mask", [41, 60]),
    ],
)
def test_resizes_that_cannot_be_stated(kind, fields, further, reason, size, tmp_path):
    scanned = scan(tmp_path, resizing(kind, fields, further) + PRIORS % "")
    assert reason in scanned.reasons["up"]
    assert (scanned.cases["p"].feature if scanned.cases else None) == size


@pytest.mark.parametrize(
    ("shrunk", "zoom", "data", "note"),
    [
        ("height: 11 width: 15", 2, "21, 29", "The lengths are"),
        ("height: 7 width: 10", 3, "21, 30", "fit only"),
    ],
)
def test_the_shapes_of_a_net_tell_which_fork_it_is_for(shrunk, zoom, data, note, tmp_path):
    text = resizing("Interp", shrunk).replace("21, 30", data)
    text += f'layer {{ type: "Interp" bottom: "map" top: "z" interp_param {{ zoom_factor: {zoom} }} }}\n'
    text += 'layer { name: "sum" type: "Eltwise" bottom: "z" bottom: "data" top: "sum" }'
    scanned = scan(tmp_path, text)
    assert not scanned.reasons
    assert note in scanned.reading.notes[0]


def test_with_its_weights_beside_it_a_net_is_judged_as_opencv_runs_it(tmp_path):
    text = resizing("Interp", "zoom_factor: 2").replace("layer { type", 'layer { name: "data" type')
    text += 'layer { name: "relu" type: "ReLU" bottom: "map" top: "map" }\n'
    text += 'layer { name: "less" type: "Interp" bottom: "map" top: "less" '
    text += "interp_param { height: 21 width: 30 } }\n"
    text += 'layer { name: "sum" type: "Eltwise" bottom: "less" bottom: "data" top: "sum" }\n'
    text += PRIORS.replace("prior_box_param", 'top: "p" prior_box_param') % "variance: 0.1 clip: false"
    assert scan(tmp_path, text).reading.outline is None
    (tmp_path / "net.caffemodel").touch()
    scanned = scan(tmp_path, text)
    assert scanned.reading.outline.outputs == ["sum", "p"]
    with installed(on_opencv_4("opencv-dnn")) as backend:
        assert_all_real(backend, scanned)

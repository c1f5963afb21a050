"""`conformance translate`, on the real frameworks."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.errors import UserError
from conformance.translate.pasted import read_values
from conformance.translate.sources import read_source
from conformance.translate.study import Grade
from conformance.translate.translator import FRAMEWORKS, translating
from conformance.translate.wording import remarks
from tests.command_line import conformance

# Shrinking, enlarging, and one of each, for an output of about 14x21.
SMALL = [(30, 50), (6, 9), (37, 8)]


@pytest.fixture(scope="module")
def translator():
    with translating((), FRAMEWORKS) as started:
        if started.left_out:
            pytest.skip(f"not installed: {', '.join(started.left_out)}")
        yield started


def best(translator, text, target, dtype=None, shapes=None, **options):
    source = read_source(text, **options)
    shapes = shapes or (SMALL if source.op == "resize" else ())
    [translation] = translator.translate(source, [target], [dtype or source.dtypes[0]], shapes)
    match = translation.matches[target]
    return match, "; ".join(remarks(match, translation))


@pytest.mark.parametrize(
    ("text", "target", "call"),
    [
        ("cv2.resize(img, (21, 14))", "torch", "F.interpolate(x, size=(14, 21), mode='bilinear')"),
        (
            "F.interpolate(x, scale_factor=2, mode='bilinear')",
            "opencv",
            "fx=2.0, fy=2.0, interpolation=cv2.INTER_LINEAR)",
        ),
        ("nn.Upsample((14, 21), mode='bilinear', align_corners=True)", "tensorflow", "align_corners=True)"),
        (
            "tf.image.resize(x, [14, 21], 'bicubic', antialias=True)",
            "pillow",
            "(21, 14), Image.Resampling.BICUBIC)",
        ),
        (
            "tf.compat.v1.image.resize(x, (14, 21))",
            "onnxruntime",
            "mode='linear', coordinate_transformation_mode='asymmetric')",
        ),
        (
            "np.array(Image.open(p).resize((21, 14), Image.BILINEAR))",
            "torch",
            "mode='bilinear', antialias=True)",
        ),
        ("T.Resize(14)", "pillow", "image.resize((23, 14), Image.Resampling.BILINEAR)"),
        ("mode=cubic, sizes=[1, 3, 14, 21]", "opencv", "INTER_CUBIC"),
        (
            "Resize(x, None, [1.0, 1.0, 2.0, 3.0], mode='linear'), opset 11",
            "torch",
            "scale_factor=(2.0, 3.0)",
        ),
        ("torch.add(a, b, alpha=0.3)", "opencv", "cv2.addWeighted(a, 1.0, b, 0.3, 0)"),
        ("torch.mul(a, 3)", "onnxruntime", "Mul(a, b)"),
    ],
)
def test_finds_the_same_call(translator, text, target, call):
    match, _ = best(translator, text, target)
    assert match.grade <= Grade.ROUNDING
    assert call in match.call


@pytest.mark.parametrize(
    ("text", "dtype", "target", "grade", "call", "said"),
    [
        ("cv2.resize(x, (21, 14))", "uint8", "pillow", Grade.DIFFERENT, "BILINEAR", "same when enlarging"),
        ("cv2.resize(x, (21, 14), interpolation=0)", "uint8", "pillow", Grade.DIFFERENT, "NEAREST", "differ"),
        (
            "cv2.resize(x, (21, 14), interpolation=cv2.INTER_AREA)",
            "float32",
            "tensorflow",
            Grade.MIXED,
            "area",
            "differ",
        ),
        ("Resize(x, sizes=[1, 3, 15, 25])", "float32", "pillow", Grade.TIES, "NEAREST", "differs only among"),
        ("cv2.add(a, b)", "uint8", "torch", Grade.DIFFERENT, "torch.add(a, b)", "gives 0, not 255"),
        ("torch.remainder(a, b)", "int32", "onnxruntime", Grade.IDENTICAL, "Mod(a, b)", ""),
        ("make_node('Mod', ['a', 'b'], ['y'], fmod=1)", "int32", "torch", Grade.IDENTICAL, "fmod", ""),
        ("torch.fmax(a, b)", "float32", "tensorflow", Grade.SPECIAL, "maximum", "gives nan"),
        ("torch.div(a, b)", "uint8", "tensorflow", Grade.IDENTICAL, "divide", "converted to float32"),
    ],
)
def test_says_how_calls_differ(translator, text, dtype, target, grade, call, said):
    match, words = best(translator, text, target, dtype)
    assert match.grade == grade
    assert call in match.call
    assert said in words


def test_the_difference_is_the_one_that_the_libraries_show(translator):
    import cv2
    from PIL import Image

    from conformance.translate.resize import probes

    text = "cv2.resize(x, (21, 14))"
    match, _ = best(translator, text, "pillow", shapes=SMALL[:1])
    [probe] = probes(read_source(text), "uint8", SMALL[:1])
    pixels = np.moveaxis(probe.inputs[0][0], 0, -1).copy()
    image = Image.fromarray(pixels)
    theirs = eval(match.call.partition(" in mode")[0], {"image": image, "Image": Image})
    assert match.measured[0].largest == np.abs(np.array(theirs, int) - cv2.resize(pixels, (21, 14))).max()


def test_torchvision_on_a_tensor_heeds_antialias_and_max_size(translator):
    match, _ = best(translator, "v2.Resize(14, max_size=20, antialias=False)", "opencv", on_tensor=True)
    assert (match.grade, match.call) == (
        Grade.ROUNDING,
        "cv2.resize(image, (20, 12), interpolation=cv2.INTER_LINEAR)",
    )


def test_a_backend_that_reads_the_case_is_answered_with_a_case():
    with translating(["pillow", "reference"]) as started:
        match, _ = best(started, "img.resize((21, 14), Image.HAMMING)", "reference", "float32")
    assert match.grade <= Grade.ROUNDING
    assert match.call == "the case with mode: hamming, size: [14, 21], border: exclude, antialias: True"


def test_a_flag_in_the_place_of_dst_is_pointed_out():
    [note] = read_source("cv2.resize(img, (9, 9), cv2.INTER_NEAREST)").notes
    assert "has no effect" in note


def test_a_call_that_the_framework_refuses_is_bad_input(translator):
    with pytest.raises(UserError, match="fails on float32"):
        best(translator, "F.interpolate(x, 9, mode='sideways')", "opencv")


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("out = cv.resize(src=a[::-1], dsize=(w, h), dst=out)", "cv2.resize(src=x, dsize=(64, 224))"),
        (
            "img.convert('RGB').resize(size, PIL.Image.ANTIALIAS)",
            "image.resize((224, 224), Image.Resampling.LANCZOS)",
        ),
        ("torch.add(__import__('os').getpid(), open('f'))", "torch.add(a, b)"),
        ("F.interpolate(x, scale_factor=1 / 4)", "F.interpolate(x, scale_factor=0.25)"),
        ("TF.resize(img, [5, 6], 3)", "torchvision.transforms.Resize((5, 6), interpolation='bicubic')"),
    ],
)
def test_only_names_and_literals_are_taken(text, understood):
    assert read_source(text, read_values(["w=64"])).text == understood


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("cv2.resize(x, (9, 9), interpolation=print('hi'))", "is not known"),
        ("cv2.resize(x, (9, 9), interpolation=cv2.imwrite)", "is not known"),
        ("cv2.resize(x, (9, 9), **options)", "write the arguments out"),
        ("cv2.resize(x, (99999, 99999))", "from 0 to 4,096"),
        ("F.interpolate(x, scale_factor=1e9)", "from 0 to 32"),
        ("cv2.add(a)", "lacks its argument src2"),
        ("torch.save(a, b)", "found no resize or eltwise call"),
        ("np.resize(a, (2, 2))", "found no resize or eltwise call"),
        ("onnx.Resize(x, colour='red')", "no attribute colour"),
        ("Resize(300, max_size=200)", "max_size must exceed"),
        ("cv2.resize(", "cannot read"),
        ("-" * 1900 + "1", "cannot read"),
        ("x" * 3000, "longer than"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_calls(text, said):
    with pytest.raises(UserError, match=said):
        read_source(text)


FUNCTIONS = [
    "cv2.resize",
    "F.interpolate",
    "img.resize",
    "Resize",
    "onnx.Resize",
    "cv2.addWeighted",
    "Mod",
    "make_node",
]
VALUES = [
    "x",
    "2",
    "-1",
    "0.5",
    "1e999",
    "None",
    "True",
    "'a'",
    "()",
    "(3, 4)",
    "[1, 1, 2, 2]",
    "[[1], None]",
    "*r",
]
NAMES = [
    "",
    "",
    "size=",
    "scales=",
    "sizes=",
    "roi=",
    "mode=",
    "max_size=",
    "opset=",
    "axes=",
    "interpolation=",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(FUNCTIONS),
    st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(VALUES)), max_size=4),
)
def test_any_arguments_give_a_call_or_a_message(function, arguments):
    try:
        source = read_source(f"{function}({', '.join(name + value for name, value in sorted(arguments))})")
    except UserError:
        return
    inputs = [np.zeros((1, 3, 4, 5), np.float32)] * (1 if source.op == "resize" else 2)
    compile(source.call(inputs).run, "call", "exec")


def test_command(tmp_path):
    pytest.importorskip("cv2")
    arguments = ("translate", "img.resize((w, h), Image.NEAREST)", "--to", "opencv", "--input", "30x50")
    done = conformance(tmp_path, *arguments, "--set", "w=25", "--json")
    [translation] = json.loads(done.text)["translations"]
    assert (
        translation["matches"]["opencv"]["call"]
        == "cv2.resize(image, (25, 224), interpolation=cv2.INTER_NEAREST_EXACT)"
    )
    assert translation["notes"] == ["h is taken as 224; --set gives it another value."]
    assert conformance(tmp_path, *arguments, "--input", "0x5").status == 2

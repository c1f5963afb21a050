"""The .bin file that holds the weights of an ncnn or OpenVINO model."""

from pathlib import Path

from conformance.core.errors import UserError


def weights_beside(model: Path) -> Path | None:
    """The file with the model's name and the ending .bin, if there is one.

    Its numbers go into a case file that may be passed on, so a link must not lead to just any file.
    """
    weights = model.with_suffix(".bin")
    if not weights.is_file():
        return None
    if weights.resolve().parent not in (model.parent.resolve(), model.resolve().parent):
        raise UserError(f"{weights}: this link leads outside the model's folder")
    return weights

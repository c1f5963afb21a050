"""Words pydantic's validation errors for the person who wrote the file."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from conformance.core.errors import UserError
from conformance.core.schema.fields import Contradiction
from conformance.core.schema.spelling import suggestion
from conformance.core.schema.yaml_files import Document, Location, read_yaml

FileModel = TypeVar("FileModel", bound=BaseModel)


def explain(
    error: ValidationError, model: type[BaseModel], more_keys: Sequence[str] = ()
) -> Iterator[tuple[Location, str]]:
    """Each problem's place and message. `more_keys` are valid at the top level beside the model's."""
    for detail in error.errors(include_url=False):
        location: Location = detail["loc"]
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, Contradiction):
            location = (*location, *cause.path)
        key = next((part for part in reversed(location) if isinstance(part, str)), "")
        if detail["type"] == "extra_forbidden":
            keys = [*_keys_at(model, location[:-1]), *(more_keys if len(location) == 1 else ())]
            yield location, f"unknown key {key}; {suggestion(key, keys)}"
        elif detail["type"] == "missing":
            yield location, f"{key} is missing"
        else:
            yield location, f"{key}: {_message(detail)}" if key else _message(detail)


def _message(detail: ErrorDetails) -> str:
    given, context = reprlib.repr(detail["input"]), detail.get("ctx", {})
    if detail["type"] == "value_error":
        return str(context["error"])
    if detail["type"] == "literal_error" and (choices := re.findall(r"'([^']*)'", context["expected"])):
        return f"unknown value {given}; {suggestion(detail['input'], choices)}"
    if detail["type"] in ("model_type", "dict_type"):
        return f"needs keys and values, not {given}"
    return f"{re.sub(r'^(Input|List|Value|String) | after validation', '', detail['msg'])} (found {given})"


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    for part in location:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    return [key for key in model.model_fields if key != "id"]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def read_model(
    path: Path, model: type[FileModel], verbatim: Sequence[str] = ()
) -> tuple[FileModel, Document]:
    """A YAML file that is one model. Raises `UserError` with all its problems, by file and line."""
    problems: list[str] = []
    document = read_yaml(path, problems, verbatim)
    data = {} if document.data is None else document.data
    if isinstance(data, dict):
        # A key left empty, as when its last item is deleted, is not set.
        data = {
            key: value for key, value in data.items() if value is not None or key not in model.model_fields
        }
    try:
        content = model.model_validate(data)
    except ValidationError as error:
        raise UserError(*problems, *(document.problem(*found) for found in explain(error, model))) from error
    if problems:
        raise UserError(*problems)
    return content, document

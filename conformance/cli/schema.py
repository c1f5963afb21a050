import json
from enum import StrEnum
from typing import Annotated

from typer import Argument


class Kind(StrEnum):
    cases = "cases"
    config = "config"
    known = "known"


def command(kind: Annotated[Kind, Argument(help="The kind of file.")] = Kind.cases) -> None:
    """Print a JSON Schema for editors."""
    from conformance.tools.json_schemas import json_schema

    print(json.dumps(json_schema(kind), indent=1))

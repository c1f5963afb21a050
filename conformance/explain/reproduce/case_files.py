"""Writes cases as a case file."""

import io
from collections.abc import Iterable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from conformance.core.schema.case import Case
from conformance.core.schema.loader import FORMAT


def case_file(cases: Iterable[Case]) -> str:
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width, yaml.default_flow_style = 110, None
    text = io.StringIO()
    yaml.dump({"format": FORMAT, "cases": [_entry(case) for case in cases]}, text)
    return text.getvalue()


def _entry(case: Case) -> Any:
    entry = case.to_entry()
    if all(tensor.values is not None for tensor in case.inputs) and not case.before:
        entry.pop("seed", None)
    written = CommentedMap({key: entry.pop(key) for key in ("name", "op", "note") if key in entry} | entry)
    written.fa.set_block_style()
    return written

"""A selector as it is typed after `--where`, such as `dtype=int8,mode=nearest,linear,shape<=64`."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from conformance.core.schema.yaml_files import read_value

_TERM = re.compile(r"\s*(\w+)\s*(<=|>=|!=|==?)(.*)", re.DOTALL)
_OPERATORS = {"<=": "max", ">=": "min", "!=": "not"}
_EXAMPLE = "write it as key=value,key<=number, as in dtype=int8,elements<=4096"


def parse_selector(text: str) -> dict[str, Any]:
    """Raises `ValueError`. The keys and values are left for `Selector` to check."""
    terms: list[tuple[str, str, list[str]]] = []
    for part in _parts(text):
        if term := _TERM.fullmatch(part):
            terms.append((term[1].lower(), term[2], [term[3]]))
        elif terms and terms[-1][1] not in ("<=", ">=") and not re.search("[<>=]", part):
            terms[-1][2].append(part)
        else:
            raise ValueError(f"cannot read {part.strip()!r}; {_EXAMPLE}")
    selector: dict[str, Any] = {}
    for key, sign, texts in terms:
        condition = _condition(key, sign, texts)
        if key in selector:
            earlier = selector[key]
            if not (isinstance(earlier, dict) and isinstance(condition, dict)) or earlier.keys() & condition:
                raise ValueError(f"{key} is given twice; for either of two values, write {key}=A,B")
            condition = earlier | condition
        selector[key] = condition
    return selector


def selector_text(selector: Mapping[str, Any]) -> str:
    """The text that `parse_selector` reads back."""
    return ",".join(term for key, condition in selector.items() for term in _terms(key, condition))


def _terms(key: str, condition: Any) -> list[str]:
    signs = {operator: sign for sign, operator in _OPERATORS.items()}
    if isinstance(condition, Mapping) and condition and condition.keys() <= signs.keys():
        return [f"{key}{signs[operator]}{_value_text(value)}" for operator, value in condition.items()]
    if isinstance(condition, list) and len(condition) > 1:
        return [f"{key}={','.join(map(_value_text, condition))}"]
    return [f"{key}={_value_text(condition)}"]


def _value_text(value: Any) -> str:
    is_word = isinstance(value, str) and value.isidentifier() and read_value(value) == value
    return value if is_word else json.dumps(value)


def _condition(key: str, sign: str, texts: list[str]) -> Any:
    if not all(text.strip() for text in texts):
        raise ValueError(f"{key} has no value; {_EXAMPLE}")
    # YAML takes a leading * for an alias, where a selector has a wildcard.
    values = [text.strip() if text.strip().startswith("*") else read_value(text) for text in texts]
    value = values[0] if len(values) == 1 else values
    operator = _OPERATORS.get(sign)
    return {operator: value} if operator else value


def _parts(text: str) -> Iterator[str]:
    """Splits at the commas that are outside brackets."""
    depth = start = 0
    for place, character in enumerate(text):
        if character in "[{":
            depth += 1
        elif character in "]}":
            depth -= 1
        elif character == "," and not depth:
            yield text[start:place]
            start = place + 1
    yield text[start:]

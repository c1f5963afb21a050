"""A failure as a script of its own: the backend's prelude and the stages of the very call that was judged."""

import ast
import re
from functools import lru_cache

from conformance.core.call import Call
from conformance.core.judging.failure import Failure
from conformance.core.judging.trial import Trial
from conformance.core.schema.case import Tolerance
from conformance.explain.reproduce.checks import check_source
from conformance.explain.reproduce.literals import array_source, bytes_source, comment
from conformance.explain.reproduce.set_up import set_up
from conformance.run.backend import Backend

_OPENING = '#!/usr/bin/env python3\n"""Reproduces a fault, and exits with 0 only once it is gone."""\n'
_MODULES = ("base64", "os", "sys", "zlib", "ml_dtypes")
_UNSUPPORTED = 'class Unsupported(Exception):\n    """The call cannot be made here."""\n'


def has_script(backend: Backend) -> bool:
    """An external program gets no source."""
    return backend.adapter.speaks_python and backend.adapter.live


def script(backend: Backend, failure: Failure, cause: str, tolerance: Tolerance | None = None) -> str:
    trial = failure.trial
    call = next(call for call in backend.calls(trial) if call.route == failure.route)
    steps = [*backend.earlier_calls(trial, failure.route), (trial, call)]
    parts, previous = [], None
    for number, (step, step_call) in enumerate(steps, 1):
        heading = f"# Call {number} of {len(steps)}, on the same operator.\n" * (len(steps) > 1)
        parts.append(heading + _step(step, step_call, previous))
        previous = step_call
    parts.append("y = np.asarray(y)\n" + check_source(failure, backend.precision, tolerance))
    body = "\n\n".join(parts)
    settings, prelude = set_up(backend)
    code = "\n\n".join(filter(None, [settings, _needed(prelude, body), body]))
    imports = [
        f"import {module}" for module in _MODULES if re.search(rf"\b{module}\.", f"{settings}\n{body}")
    ]
    head = ["\n".join([*imports, "import numpy as np"]) + "\n", _UNSUPPORTED * ("Unsupported" in code)]
    return "\n".join(filter(None, [_OPENING + _about(backend, failure, cause) + "\n", *head, code]))


def _about(backend: Backend, failure: Failure, cause: str) -> str:
    where = ", ".join(
        filter(None, [f"{backend.name} {backend.version}".strip(), backend.about.get("device")])
    )
    seen = "" if failure.judgement else f"Seen ({failure.verdict}): {failure.outcome.message}"
    return "\n".join(
        map(comment, filter(None, [f"{where}: {failure.trial.case.op}.", f"Cause: {cause}", seen]))
    )


def _step(trial: Trial, call: Call, previous: Call | None) -> str:
    built = previous is not None and (previous.build, previous.data) == (call.build, call.data)
    stages = "\n".join(
        filter(None, (s.strip("\n") for s in (call.build * (not built), call.feed, call.run, call.fetch)))
    )
    used = _names(stages)
    arrays = {f"x{position}": x for position, x in enumerate(trial.backend_inputs)}
    lines = [f"{name} = {array_source(x)}" for name, x in arrays.items() if used & {name, "inputs"}]
    if "inputs" in used:
        lines.append(f"inputs = [{', '.join(arrays)}]")
    if "case" in used:
        lines += [
            "from conformance.api import CaseView",
            f"case = CaseView({trial.case.id!a}, {trial.spec!a})",
        ]
    if call.data and not built:
        lines.append(comment(call.text))
    lines += [f"{name} = {bytes_source(blob)}" for name, blob in call.data.items() if name in used]
    return "\n".join([*lines, stages])


def _names(source: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


@lru_cache(maxsize=32)
def _statements(prelude: str) -> list[tuple[str | None, set[str], str]]:
    """Of each: the function that it defines, the names that it uses, and its source with its comments."""
    lines, statements, start = prelude.splitlines(), [], 0
    for node in ast.parse(prelude).body:
        source = "\n".join(lines[start : node.end_lineno])
        statements.append((node.name if isinstance(node, ast.FunctionDef) else None, _names(source), source))
        start = node.end_lineno or start
    return statements


def _needed(prelude: str, body: str) -> str:
    """The prelude without the functions that nothing calls."""
    statements, used = _statements(prelude), set(re.findall(r"\w+", body)) | {None}
    for _ in statements:
        used = used.union(*(names for defined, names, _ in statements if defined in used))
    return "\n".join(source for defined, _, source in statements if defined in used).strip("\n")

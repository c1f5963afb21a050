"""Starts every backend that there could be, and says how each fared."""

import textwrap
from contextlib import ExitStack

from conformance.core.errors import UserError
from conformance.core.results.wording import printable
from conformance.run import environment
from conformance.run.backend import Backend, Unavailable
from conformance.run.settings import Settings
from conformance.run.targets import Target, automatic_targets, builtin_adapter, builtin_names


def examine_installation(settings: Settings, only_named: bool) -> tuple[list[str], bool]:
    """The lines to print, and whether everything that should start does."""
    named = settings.backends
    others = [] if only_named else automatic_targets()
    targets = named + [target for target in others if target not in named]
    with ExitStack() as stack:
        launched = [_launched(target, stack) for target in targets]
        states = [_state(target, backend) for target, backend in zip(targets, launched, strict=True)]
    healthy = all(
        state == "ok" or (state == "missing" and index >= len(named))
        for index, (_, state, _) in enumerate(states)
    )
    width = max(len(name) for name, _, _ in states)
    lines = [", ".join(f"{name} {version}" for name, version in environment.libraries().items())]
    lines += ["{cpu}, {cores} cores, {system}".format_map(environment.machine()), ""]
    for name, state, text in states:
        lines.append(
            printable(f"{name:{width}}  {state:7}  {textwrap.indent(text, ' ' * (width + 11)).lstrip()}")
        )
    if not only_named:
        optioned = [name for name in builtin_names() if not builtin_adapter(name).automatic]
        lines += ["", f"Run only when named, with their options: {', '.join(optioned)}", ""]
    return lines, healthy


def _launched(target: Target, stack: ExitStack) -> Backend | UserError:
    try:
        backend = Backend(target)
        stack.callback(backend.close)
        backend.launch()
    except UserError as error:
        return error
    return backend


def _state(target: Target, backend: Backend | UserError) -> tuple[str, str, str]:
    try:
        if isinstance(backend, UserError):
            raise backend
        backend.ready()
        known = len(backend.known().entries)
    except Unavailable as error:
        return error.name, "missing" if error.absent else "broken", error.reason
    except UserError as error:
        return target.name or target.backend, "broken", str(error)
    finally:
        if isinstance(backend, Backend):
            backend.hang_up()
    facts = [backend.version, str(backend.about.get("device") or "")]
    if known:
        facts.append(f"{known} known divergences")
    return backend.name, "ok", "; ".join(filter(None, facts))

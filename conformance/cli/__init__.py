"""The `conformance` command. Each module here is one subcommand: it defines `command` and imports lazily."""

import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper

import typer

from conformance.core.errors import UserError


def app() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    cli = typer.Typer(
        help="Conformance suite for resize, prior-box and eltwise.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    cli.callback()(lambda: None)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            cli.command(module.name)(import_module(f"{__name__}.{module.name}").command)
    try:
        cli(prog_name="conformance")
    except UserError as error:
        print("\n".join(f"error: {problem}" for problem in error.problems), file=sys.stderr)
        sys.exit(2)
